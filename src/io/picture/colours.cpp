#include "io/picture/colours.hpp"

#include <map>

#include "model/soft_body.hpp"

namespace stiction::picture {

KindColours kind_colours(const RecordingHeader& header) {
  constexpr std::array hues{rgb(0xe9a04b), rgb(0x4f8fd6), rgb(0xdb6559), rgb(0x58b388),
                            rgb(0x9a7fd1), rgb(0xe6cb5c), rgb(0x52b9c9), rgb(0xdd8ab5)};
  const auto moves = [](const RecordedKind& kind) { return moves_freely(kind.type); };
  const std::size_t moving = std::count_if(header.kinds.begin(), header.kinds.end(), moves);
  KindColours result;
  std::map<std::string, std::size_t> families;
  for (const RecordedKind& kind : header.kinds) {
    const std::size_t stem = kind.name.find_last_not_of("0123456789_-. ") + 1;
    const std::string family = moving > hues.size() ? kind.name.substr(0, stem) : kind.name;
    result.shared.push_back(kind.copied || family != kind.name);
    if (moves(kind)) {
      const auto [found, fresh] = families.try_emplace(family, families.size());
      result.colours.push_back(hues.at(found->second % hues.size()));
      if (fresh) result.legend.push_back({family, result.colours.back()});
    } else {
      result.colours.push_back(kind.type == BodyType::fixed ? rgb(0xc5c9d0) : rgb(0x94a3b8));
    }
  }
  if (families.size() > hues.size()) result.legend.clear();
  return result;
}

}  // namespace stiction::picture
