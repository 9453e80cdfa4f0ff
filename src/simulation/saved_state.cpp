#include "simulation/saved_state.hpp"

#include <zlib.h>

#include <cstring>
#include <map>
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

std::uint64_t hash_text(std::string_view text) {
  return hash_bytes(std::as_bytes(std::span(text)));
}

std::uint64_t add_to_crc(std::uint64_t crc, std::string_view bytes) {
  return crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

template <class Field>
auto items_of(Field& field) {
  if constexpr (std::is_arithmetic_v<Field>) {
    return std::span(&field, 1);
  } else {
    return std::span(field);
  }
}

template <class Field>
std::string_view bytes_of(const Field& field) {
  const auto items = items_of(field);
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

[[noreturn]] void refuse_damaged_state() { refuse("this saved state is damaged or cut short."); }

[[noreturn]] void refuse_newer_state() {
  refuse("this state was saved by a newer version of stiction. Restore it with that one.");
}

std::string_view take_bytes(std::string_view& bytes, std::uint64_t count) {
  if (count > bytes.size()) refuse_damaged_state();
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

std::uint64_t take_word(std::string_view& bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, take_bytes(bytes, sizeof word).data(), sizeof word);
  return word;
}

struct StoredField {
  std::uint64_t item_size = 0;
  std::string_view bytes;
};

std::map<std::string_view, StoredField> split_fields(std::string_view bytes) {
  std::map<std::string_view, StoredField> fields;
  while (!bytes.empty()) {
    StoredField& field = fields[take_bytes(bytes, take_word(bytes))];
    field.item_size = take_word(bytes);
    field.bytes = take_bytes(bytes, take_word(bytes));
    if (field.item_size == 0 || field.bytes.empty() || field.bytes.size() % field.item_size != 0) {
      refuse_damaged_state();
    }
  }
  return fields;
}

/// Members that the stored items lack keep their defaults.
template <class Field>
void fill_field(const StoredField& stored, Field& field) {
  const std::size_t count = stored.bytes.size() / stored.item_size;
  if constexpr (!std::is_arithmetic_v<Field>) field.resize(count);
  const auto items = items_of(field);
  if (stored.item_size > sizeof(items[0]) || count != items.size()) refuse_newer_state();
  for (std::size_t at = 0; at < count; ++at) {
    std::memcpy(static_cast<void*>(&items[at]), &stored.bytes[at * stored.item_size],
                stored.item_size);
  }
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

void write_state(const StateData& state, std::uint64_t layout,
                 const std::function<void(std::string_view)>& take) {
  std::uint64_t crc = 0;
  const auto put = [&](std::string_view bytes) {
    crc = add_to_crc(crc, bytes);
    take(bytes);
  };
  const auto put_sized = [&](std::string_view bytes) {
    put(bytes_of(std::uint64_t{bytes.size()}));
    put(bytes);
  };
  put(state_signature);
  put(bytes_of(state_version));
  put(bytes_of(layout));
  // With empty fields left out, an older version reads a state that uses nothing new.
  for_each_field(state, [&](const char* name, const auto& field) {
    if (items_of(field).empty()) return;
    put_sized(name);
    put(bytes_of(std::uint64_t{sizeof(items_of(field)[0])}));
    put_sized(bytes_of(field));
  });
  take(bytes_of(crc));
}

std::string State::to_bytes() const {
  std::string bytes;
  write_state(*data_, layout_, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

State State::from_bytes(std::string_view bytes) {
  if (!bytes.starts_with(state_signature)) refuse("these bytes are not a saved state.");
  std::string_view body = take_bytes(bytes, bytes.size() - sizeof(std::uint64_t));
  const bool is_whole = add_to_crc(0, body) == take_word(bytes);
  take_bytes(body, state_signature.size());
  if (take_word(body) > state_version) refuse_newer_state();
  if (!is_whole) refuse_damaged_state();
  const std::uint64_t layout = take_word(body);
  std::map<std::string_view, StoredField> stored = split_fields(body);
  const auto data = std::make_shared<StateData>();
  for_each_field(*data, [&](const char* name, auto& field) {
    if (const auto entry = stored.extract(name)) fill_field(entry.mapped(), field);
  });
  // To skip a field would change the steps that follow.
  if (!stored.empty()) refuse_newer_state();
  for_each_body_field(*data, [&](const char* /*name*/, auto& field) {
    if (field.empty()) field.resize(data->body_count());
    if (field.size() != data->body_count()) refuse_damaged_state();
  });
  return {data, layout};
}

}  // namespace stiction
