#include "model/body_finder.hpp"

#include "model/population.hpp"
#include "model/spelling.hpp"

namespace stiction {

BodyFinder::BodyFinder(const World& world) : world_(world) {
  std::uint64_t first = 0;
  for (std::uint32_t kind = 0; kind < world.model.kinds.size(); ++kind) {
    kinds_[world.model.kinds[kind].name] = {kind, first};
    first += world.state.emitted[kind];
  }
}

JoinedBody BodyFinder::find(const Item& item, const std::string& name) const {
  if (name == "world") return {};
  auto found = kinds_.find(name);
  const std::optional<CopyName> copy = found == kinds_.end() ? parse_copy_name(name) : std::nullopt;
  if (copy) found = kinds_.find(copy->stem);
  if (found == kinds_.end()) {
    std::vector<std::string> known{"world"};
    for (const BodyKind& kind : world_.model.kinds) known.push_back(kind.name);
    item.refuse("unknown body {}. {}", quoted_text(name), suggest(copy ? copy->stem : name, known));
  }
  const BodyKind& kind = world_.model.kinds[found->second.kind];
  const std::uint64_t count = world_.state.emitted[found->second.kind];
  if (kind.emitter) {
    item.refuse("{} comes from an emitter, so it is not there at the start.", quoted_text(name));
  }
  if (copy && !kind.copied) item.refuse("{} has no copies.", quoted_text(kind.name));
  if (kind.copied && (!copy || copy->copy >= count)) {
    item.refuse("{0} is not one body. The copies are {1}[0] to {1}[{2}].", quoted_text(name),
                kind.name, count - 1);
  }
  const auto id = static_cast<std::uint32_t>(found->second.first + (copy ? copy->copy : 0));
  return {id, world_.state.poses[id], kind.type == BodyType::rigid};
}

}  // namespace stiction
