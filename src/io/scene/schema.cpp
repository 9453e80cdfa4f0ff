// The JSON Schema of a scene file, from the tables that read_scene follows. Each `form` answers to
// a `read` there. Like the reader, it holds the form of each value, and not what makes sense.
#include <functional>
#include <nlohmann/json.hpp>
#include <span>
#include <utility>

#include "io/scene/fabrics.hpp"
#include "io/scene/robot_keys.hpp"
#include "stiction/scene_source.hpp"

namespace stiction {
namespace {

using Json = nlohmann::ordered_json;
using Names = std::span<const std::string_view>;

Json typed(const char* type) { return {{"type", type}}; }
Json defined(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }
Json any_of(Json forms) { return {{"anyOf", std::move(forms)}}; }
Json list_of(Json item) { return {{"type", "array"}, {"items", std::move(item)}}; }
Json map_of(Json value) { return {{"type", "object"}, {"additionalProperties", std::move(value)}}; }
Json one_word_of(Names names) { return {{"enum", std::vector(names.begin(), names.end())}}; }

Json list_of(Json item, std::size_t count) {
  Json list = list_of(std::move(item));
  list["minItems"] = list["maxItems"] = count;
  return list;
}

Json object_of(Json properties) {
  Json object = map_of(false);
  object["properties"] = std::move(properties);
  return object;
}

Json needs(std::initializer_list<const char*> names) { return {{"required", std::vector(names)}}; }

/// `null` stands for a key's default.
Json or_null(Json form) {
  if (form.contains("enum")) {
    form["enum"].push_back(nullptr);
  } else if (form.contains("anyOf")) {
    form["anyOf"].push_back(typed("null"));
  } else if (form.contains("type")) {
    if (!form["type"].is_array()) form["type"] = Json::array({form["type"]});
    form["type"].push_back("null");
  } else {
    return any_of(Json::array({std::move(form), typed("null")}));
  }
  return form;
}

void add_key(Json& object, std::string_view name, KeyRule rule, Json form, Json usual = {}) {
  if (rule == KeyRule::one_or_three) form = any_of({typed("number"), std::move(form)});
  if (rule == KeyRule::required) {
    object["required"].push_back(name);
  } else {
    form = or_null(std::move(form));
    if (!usual.is_null()) form["default"] = std::move(usual);
  }
  object["properties"][std::string(name)] = std::move(form);
}

/// Null where there is none to show.
template <class Value>
Json default_of(const Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    return words<Value>.at(static_cast<std::size_t>(value));
  } else if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, Vector3>) {
    return value;
  } else {
    return {};
  }
}

/// Picks an overload without making a value.
template <class Value>
struct Of {};

class Schema {
 public:
  Json whole() {
    Json scene = table<Scene>();
    scene["properties"]["version"] = {{"const", scene_version}};
    scene["properties"]["$schema"] = typed("string");
    Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                {"title", "stiction scene"}};
    schema.update(scene);
    schema["definitions"] = definitions_;
    return schema;
  }

 private:
  template <class Owner>
  Json table() {
    static_assert(std::tuple_size_v<decltype(keys<Owner>)> > 0,
                  "A type that has no table of keys needs a form() of its own.");
    static const Owner defaults{};
    Json object = object_of({});
    for_each_key<Owner>([&](const auto& key) {
      using Value = std::remove_cvref_t<decltype(defaults.*key.member)>;
      add_key(object, key.name, key.rule, form(Of<Value>{}), default_of(defaults.*key.member));
    });
    return object;
  }

  /// For what is used in several places, or within itself.
  Json define(const std::string& name, const std::function<Json()>& make) {
    if (!definitions_.contains(name)) {
      definitions_[name] = nullptr;
      Json made = make();
      definitions_[name] = std::move(made);
    }
    return defined(name);
  }

  template <class Value>
  Json form(Of<Value> /*type*/) {
    if constexpr (std::is_enum_v<Value>) {
      return one_word_of(words<Value>);
    } else if constexpr (std::is_same_v<Value, bool>) {
      return typed("boolean");
    } else if constexpr (std::is_unsigned_v<Value>) {
      return {{"type", "integer"}, {"minimum", 0}};
    } else if constexpr (std::is_arithmetic_v<Value>) {
      return typed(std::is_integral_v<Value> ? "integer" : "number");
    } else {
      return table<Value>();
    }
  }

  /// YAML reads the name 7 as a number.
  static Json form(Of<std::string> /*type*/) {
    return {{"type", Json::array({"string", "number"})}};
  }

  template <class Value>
  Json form(Of<std::optional<Value>> /*type*/) {
    return form(Of<Value>{});
  }
  template <class Value, std::size_t count>
  Json form(Of<std::array<Value, count>> /*type*/) {
    return list_of(form(Of<Value>{}), count);
  }
  template <class Value>
  Json form(Of<std::vector<Value>> /*type*/) {
    return list_of(form(Of<Value>{}));
  }
  template <class Value>
  Json form(Of<std::map<std::string, Value>> /*type*/) {
    return map_of(form(Of<Value>{}));
  }

  Json form(Of<Vector3> /*type*/) {
    return define("vector", [] { return list_of(typed("number"), 3); });
  }
  Json form(Of<Motion> /*type*/) {
    return define("motion", [&] { return table<Motion>(); });
  }
  Json form(Of<Motor> /*type*/) {
    return define("motor", [&] { return table<Motor>(); });
  }
  Json form(Of<Periodic> /*type*/) { return table<PeriodicKeys>(); }
  Json form(Of<shapes::Compound> /*type*/) { return list_of(table<shapes::Part>()); }

  Json form(Of<Quaternion> /*type*/) {
    return define("rotation", [&] {
      Json rotation = table<RotationKeys>();
      rotation["properties"]["quaternion"] = list_of(typed("number"), 4);
      rotation["oneOf"] = {needs({"axis", "degrees"}), needs({"axis", "radians"}),
                           needs({"quaternion"})};
      return rotation;
    });
  }

  Json form(Of<Series> /*type*/) {
    return define("series", [&] {
      Json series = table<SeriesKeys>();
      series["anyOf"] = {needs({"keyframes"}), needs({"file"})};
      return series;
    });
  }

  template <class... Kinds>
  std::vector<Json> alternatives(Of<std::variant<Kinds...>> /*type*/) {
    return {form(Of<Kinds>{})...};
  }

  Json form(Of<shapes::Any> type) {
    return define("shape", [&] {
      std::vector<Json> kinds = alternatives(type);
      kinds.push_back(list_of(table<ClumpKeys>()));
      Json shape = object_of({});
      for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        // YAML reads `plane:` as null.
        const bool may_be_blank =
            kinds[kind].contains("properties") && !kinds[kind].contains("required");
        shape["properties"][std::string(words<shapes::Any>.at(kind))] =
            may_be_blank ? or_null(kinds[kind]) : kinds[kind];
      }
      shape["minProperties"] = shape["maxProperties"] = 1;
      return shape;
    });
  }

  Json form(Of<Copies> /*type*/) {
    return define("copies", [&] {
      return any_of({table<Lattice>(), table<CopyFileKeys>(), table<EmitterKeys>(),
                     table<FillKeys>(), table<RecordedCopies>()});
    });
  }

  Json form(Of<Material> /*type*/) {
    Json material = table<Material>();
    add_key(material, "fabric", KeyRule::optional, one_word_of(fabric_names));
    return or_null(std::move(material));
  }

  Json form(Of<Pin> /*type*/) {
    return define("pin", [&] {
      Json pin = table<Pin>();
      pin["anyOf"] = {Json{{"required", pin["required"]}}, needs({"group"}), needs({"vertices"}),
                      needs({"within"})};
      pin.erase("required");
      return pin;
    });
  }

  /// The joints of a robot, by name.
  Json form(Of<const Node*> /*type*/) {
    const Json all = table<Joint>()["properties"];
    Json some;
    for (const std::string_view key : robot_joint_keys)
      some[std::string(key)] = all.at(std::string(key));
    return map_of(or_null(object_of(std::move(some))));
  }

  Json form(Of<Body> /*type*/) {
    Json body = table<Body>();
    Json piece = object_of(body["properties"]);
    for (const char* key : {"name", "shape"}) piece["properties"].erase(key);
    add_key(body, "split", KeyRule::optional,
            any_of({typed("boolean"), map_of(or_null(std::move(piece)))}));
    return any_of({define("body", [&] { return body; }),
                   define("robot", [&] { return table<robot::Entry>(); })});
  }

  Json definitions_ = Json::object();
};

/// What fits on the rest of a line stays there, so that a new key changes few lines.
void print(const Json& value, std::size_t indent, std::string& text) {  // NOLINT(misc-no-recursion)
  constexpr std::size_t widest = 100;
  if (const std::string line = value.dump(); indent + line.size() <= widest) {
    text += line;
    return;
  }
  const char* before = value.is_object() ? "{\n" : "[\n";
  for (const auto& item : value.items()) {
    text.append(std::exchange(before, ",\n")).append(indent + 2, ' ');
    if (value.is_object()) text += '"' + item.key() + "\": ";
    print(item.value(), indent + 2, text);
  }
  text.append("\n").append(indent, ' ').append(value.is_object() ? "}" : "]");
}

}  // namespace

std::string scene_schema() {
  std::string text;
  print(Schema().whole(), 0, text);
  return text + '\n';
}

}  // namespace stiction
