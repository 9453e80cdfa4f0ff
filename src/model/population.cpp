#include "model/population.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/errors.hpp"
#include "model/spelling.hpp"

namespace stiction {

namespace {

/// The others keep their order.
template <class Test>
void remove_bodies(StateData& state, const Test& goes) {
  std::size_t kept = 0;
  for (std::size_t body = 0; body < state.body_count(); ++body) {
    if (goes(body)) continue;
    if (kept != body) {
      for_each_body_field(state,
                          [&](const char* /*name*/, auto& field) { field[kept] = field[body]; });
    }
    ++kept;
  }
  for_each_body_field(state, [&](const char* /*name*/, auto& field) { field.resize(kept); });
}

/// The steps that start before `until`. Rounding must not add one.
double steps_of_life(const Model& model, double until) {
  return std::max(1.0, std::ceil(until / model.time_step - 1e-6));
}

}  // namespace

void drain_sinks(const Model& model, StateData& state) {
  if (model.sinks.empty()) return;
  remove_bodies(state, [&](std::size_t body) {
    const auto sink = std::find_if(model.sinks.begin(), model.sinks.end(), [&](const SinkModel& s) {
      return s.box.contains(state.poses[body].position);
    });
    if (sink == model.sinks.end() || model.kinds[state.tags[body].kind].type != BodyType::rigid) {
      return false;
    }
    SinkTally& tally = state.sinks[static_cast<std::size_t>(sink - model.sinks.begin())];
    ++tally.count;
    tally.mass += body_mass(model, state.tags[body]);
    return true;
  });
}

std::vector<double> expiry_steps(const Model& model) {
  std::vector<double> steps;
  for (const BodyKind& kind : model.kinds) {
    if (kind.until) steps.push_back(steps_of_life(model, *kind.until));
  }
  std::sort(steps.begin(), steps.end());
  return steps;
}

void remove_expired(const Model& model, StateData& state) {
  remove_bodies(state, [&](std::size_t body) {
    const std::optional<double>& until = model.kinds[state.tags[body].kind].until;
    return until && static_cast<double>(state.steps) >= steps_of_life(model, *until);
  });
}

bool population_may_change(const Model& model, const StateData& state) {
  for (std::uint32_t kind = 0; kind < model.kinds.size(); ++kind) {
    if (emitter_is_due(model, state, kind)) return true;
  }
  for (const SinkModel& sink : model.sinks) {
    for (std::size_t body = 0; body < state.body_count(); ++body) {
      if (model.kinds[state.tags[body].kind].type == BodyType::rigid &&
          sink.box.contains(state.poses[body].position))
        return true;
    }
  }
  return false;
}

std::string body_name(const Model& model, const BodyTag& tag) {
  const BodyKind& kind = model.kinds[tag.kind];
  return kind.copied ? fmt::format("{}[{}]", kind.name, tag.copy) : kind.name;
}

std::optional<CopyName> parse_copy_name(std::string_view name) {
  const std::size_t open = name.rfind('[');
  if (open == std::string_view::npos || !name.ends_with(']')) return std::nullopt;
  CopyName parsed{name.substr(0, open)};
  const auto [end, error] = std::from_chars(&name[open + 1], &name.back(), parsed.copy);
  if (error != std::errc() || end != &name.back()) return std::nullopt;
  return parsed;
}

std::optional<std::uint32_t> find_body(const Model& model, const StateData& state,
                                       std::string_view name) {
  const std::optional<CopyName> copy = parse_copy_name(name);
  const auto kind = std::find_if(model.kinds.begin(), model.kinds.end(), [&](const BodyKind& k) {
    return k.copied ? copy && k.name == copy->stem : k.name == name;
  });
  if (kind == model.kinds.end()) return std::nullopt;
  const auto number = static_cast<std::uint32_t>(kind - model.kinds.begin());
  const std::uint64_t wanted = kind->copied && copy ? copy->copy : 0;
  const auto found = std::find_if(state.tags.begin(), state.tags.end(), [&](const BodyTag& tag) {
    return tag.kind == number && tag.copy == wanted;
  });
  if (found == state.tags.end()) return std::nullopt;
  return static_cast<std::uint32_t>(found - state.tags.begin());
}

std::uint32_t body_index(const Model& model, const StateData& state, std::string_view name) {
  if (const std::optional<std::uint32_t> index = find_body(model, state, name)) return *index;
  const std::string_view stem = parse_copy_name(name).value_or(CopyName{name}).stem;
  std::vector<std::string> names;
  for (const BodyKind& kind : model.kinds) {
    if (kind.copied && kind.name == name) {
      refuse("body {} has copies. Name one, as in \"{}[0]\".", quoted_text(name), name);
    }
    if (kind.name == (kind.copied ? stem : name)) {
      if (kind.until && static_cast<double>(state.steps) >= steps_of_life(model, *kind.until)) {
        refuse("body {} was taken away at {:g} s, by `until`.", quoted_text(name), *kind.until);
      }
      refuse("there is no body {} now: it has not been made, or a sink took it.",
             quoted_text(name));
    }
    names.push_back(kind.name);
  }
  refuse("there is no body {}. {}", quoted_text(name), suggest(stem, names));
}

const SoftBody* find_soft_body(const Model& model, std::uint32_t id) {
  const auto found = std::partition_point(model.soft_bodies.begin(), model.soft_bodies.end(),
                                          [&](const SoftBody& soft) { return soft.id < id; });
  return found != model.soft_bodies.end() && found->id == id ? &*found : nullptr;
}

}  // namespace stiction
