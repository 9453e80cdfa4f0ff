// A state as bytes: a header, then each field's size and contents, in the machine's byte order.
#include "simulation/saved_state.hpp"

#include <cstring>
#include <span>
#include <type_traits>

#include "base/errors.hpp"
#include "base/hash.hpp"
#include "model/state.hpp"
#include "stiction/simulation.hpp"

namespace stiction {
namespace {

constexpr std::string_view state_signature = "stiction state\n";
constexpr std::uint64_t state_version = 1;

std::uint64_t hash_text(std::string_view text, std::uint64_t seed = 0) {
  return hash_bytes(std::as_bytes(std::span(text)), seed);
}

template <class Field>
auto items_of(Field& field) {
  if constexpr (std::is_arithmetic_v<Field>) {
    return std::span(&field, 1);
  } else {
    return std::span(field);
  }
}

/// Changes with the fields' names, order and sizes, so no build misreads another's states.
std::uint64_t field_table_hash() {
  const StateData state;
  std::uint64_t hash = 0;
  for_each_field(state, [&](const char* name, const auto& field) {
    hash = hash_text(name, hash + sizeof(items_of(field)[0]));
  });
  return hash;
}

template <class Field>
void append_field(std::string& bytes, const Field& field) {
  const auto items = items_of(field);
  if constexpr (!std::is_arithmetic_v<Field>) append_field(bytes, std::uint64_t{items.size()});
  const std::size_t start = bytes.size();
  bytes.resize(start + items.size_bytes());
  if (!items.empty()) std::memcpy(&bytes[start], items.data(), items.size_bytes());
}

[[noreturn]] void refuse_damaged_state() { refuse("this saved state is damaged or cut short."); }

template <class Field>
void take_field(std::string_view& bytes, Field& field) {
  if constexpr (!std::is_arithmetic_v<Field>) {
    std::uint64_t count = 0;
    take_field(bytes, count);
    if (count > bytes.size() / sizeof(field[0])) refuse_damaged_state();
    field.resize(count);
  }
  const auto items = std::as_writable_bytes(items_of(field));
  if (items.size() > bytes.size()) refuse_damaged_state();
  if (!items.empty()) std::memcpy(items.data(), bytes.data(), items.size());
  bytes.remove_prefix(items.size());
}

std::uint64_t take_word(std::string_view& bytes) {
  std::uint64_t word = 0;
  take_field(bytes, word);
  return word;
}

}  // namespace

std::uint64_t layout_of(const Model& model, const StateData& initial) {
  std::string layout;
  const auto add = [&](auto... values) { ((layout += fmt::format("{},", values)), ...); };
  add(initial.body_count(), model.time_step, static_cast<int>(model.solver.method),
      model.solver.integrator == Integrator::bdf2);
  for (const BodyKind& kind : model.kinds) {
    add(kind.name, static_cast<int>(kind.type), kind.copied);
  }
  for (const JointModel& joint : model.joints) {
    add(joint.name, static_cast<int>(joint.type), joint.a.body, joint.b.body);
  }
  for (const SinkModel& sink : model.sinks) add(sink.name);
  for (const SoftBody& soft : model.soft_bodies) {
    add(soft.id, soft.rest.size(), soft.element_count());
    for (const PinModel& pin : soft.pins) add(pin.vertices.size(), pin.body.value_or(world_id));
  }
  return hash_text(layout);
}

std::string State::to_bytes() const {
  std::string body;
  append_field(body, layout_);
  for_each_field(*data_,
                 [&](const char* /*name*/, const auto& field) { append_field(body, field); });
  std::string bytes(state_signature);
  for (const std::uint64_t word : {state_version, field_table_hash(), hash_text(body)}) {
    append_field(bytes, word);
  }
  return bytes + body;
}

State State::from_bytes(std::string_view bytes) {
  if (!bytes.starts_with(state_signature)) refuse("these bytes are not a saved state.");
  bytes.remove_prefix(state_signature.size());
  if (take_word(bytes) != state_version || take_word(bytes) != field_table_hash()) {
    refuse("this state was saved by another version of stiction. Restore it with that version.");
  }
  const std::uint64_t checksum = take_word(bytes);
  if (checksum != hash_text(bytes)) refuse_damaged_state();
  const std::uint64_t layout = take_word(bytes);
  const auto data = std::make_shared<StateData>();
  for_each_field(*data, [&](const char* /*name*/, auto& field) { take_field(bytes, field); });
  return {data, layout};
}

}  // namespace stiction
