#include "model/state.hpp"

#include <algorithm>
#include <span>
#include <type_traits>

#include "base/hash.hpp"

namespace stiction {

std::optional<std::uint32_t> StateData::index_of(std::uint32_t id) const {
  const auto found = std::partition_point(tags.begin(), tags.end(),
                                          [id](const BodyTag& tag) { return tag.id < id; });
  if (found == tags.end() || found->id != id) return std::nullopt;
  return static_cast<std::uint32_t>(found - tags.begin());
}

void copy_without_contacts(const StateData& from, StateData& to) {
  for_each_member([&](const char* /*name*/, auto member) {
    const void* const field = &(from.*member);
    if (field != &from.contacts && field != &from.contact_torques) to.*member = from.*member;
  });
}

std::uint64_t hash_state(const StateData& state) {
  std::uint64_t hash = 0;
  for_each_field(state, [&]<class Field>(const char* /*name*/, const Field& field) {
    if constexpr (std::is_arithmetic_v<Field>) {
      hash = hash_bytes(std::as_bytes(std::span(&field, 1)), hash);
    } else {
      hash = hash_bytes(std::as_bytes(std::span(field)), hash);
    }
  });
  return hash;
}

}  // namespace stiction
