#include <algorithm>

#include "base/errors.hpp"
#include "io/scene/document.hpp"
#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

constexpr std::size_t longest_path = 1000;

/// Whether the path begins with that whole name, which may itself hold dots and brackets.
bool begins_with(std::string_view path, std::string_view name) {
  return !name.empty() && path.starts_with(name) &&
         (path.size() == name.size() || path[name.size()] == '.' || path[name.size()] == '[');
}

/// The keys of these maps are the user's own names. All others are in small letters.
bool holds_names(std::string_view key) {
  return key == "materials" || key == "split" || key == "joints" || key == "packages";
}

std::string_view first_step(std::string_view path) {
  return path.substr(0, path.find_first_of(".["));
}

struct Step {
  std::size_t child = 0;
  std::size_t length = 0;  ///< Of the path that it uses up.
};

/// To the longest of the names that the path begins with. Failing that, to the only one that it
/// begins with in another case, as a table's heading may. The length is zero if there is none.
Step step_to_name(std::string_view path, const std::vector<std::string>& names) {
  const std::string lower = lower_case(path);
  Step exact;
  Step alike;
  bool tied = false;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Step step{i, names[i].size()};
    if (step.length > exact.length && begins_with(path, names[i])) exact = step;
    if (step.length < alike.length || !begins_with(lower, lower_case(names[i]))) continue;
    tied = step.length == alike.length;
    alike = step;
  }
  return exact.length > 0 || tied ? exact : alike;
}

/// Copies the nodes along the path, so that other users of an alias keep the old value.
class Assignment {
 public:
  explicit Assignment(Node value) : value_(std::move(value)) {}

  void apply(Node& node, std::string_view path, bool named = false) const {
    if (path.empty()) {
      node = value_;
      return;
    }
    if (path.starts_with('.')) path.remove_prefix(1);
    if (node.is_blank() || node.is_null()) node.kind = Node::Kind::map;
    if (node.kind == Node::Kind::scalar) {
      refuse("{}: {} is a single value, with no {} inside it.", value_.place(),
             quoted_text(node.text), quoted_text(path));
    }
    std::vector<Node> children(node.items().begin(), node.items().end());
    const bool is_map = node.kind == Node::Kind::map;
    const Step step = is_map ? into_map(children, path, named) : into_list(children, path);
    apply(children[step.child], path.substr(step.length),
          is_map && !named && holds_names(children[step.child - 1].text));
    node.children = std::make_shared<const std::vector<Node>>(std::move(children));
  }

 private:
  Step into_map(std::vector<Node>& entries, std::string_view path, bool named) const {
    std::vector<std::string> keys;
    for (std::size_t i = 0; i < entries.size(); i += 2) keys.push_back(entries[i].text);
    if (const Step step = step_to_name(path, keys); step.length > 0)
      return {2 * step.child + 1, step.length};
    Node blank;
    blank.source = value_.source;
    Node key = blank;
    key.text = named ? std::string(first_step(path)) : lower_case(first_step(path));
    if (key.text.empty()) {
      refuse(
          "{}: expected a key at {}. To set one number of a list that the scene leaves out, set "
          "the whole list.",
          value_.place(), quoted_text(path));
    }
    entries.insert(entries.end(), {key, blank});
    return {entries.size() - 1, key.text.size()};
  }

  [[nodiscard]] Step into_list(const std::vector<Node>& items, std::string_view path) const {
    std::vector<std::string> names;
    for (const Node& item : items) {
      const Node* name = item.find("name");
      names.push_back(name != nullptr ? name->text : "");
    }
    if (const Step step = step_to_name(path, names); step.length > 0) return step;
    std::erase(names, "");

    const bool bracket = path.starts_with('[') && path.find(']') != std::string_view::npos;
    const std::string_view word = bracket ? path.substr(1, path.find(']') - 1) : first_step(path);
    const std::optional<std::size_t> index = parse_integer<std::size_t>(word);
    if (!index) {
      refuse("{}: nothing in that list is named {}. {}", value_.place(), quoted_text(word),
             names.empty() ? "Pick an item by its index, as in [0]." : suggest(word, names));
    }
    if (*index >= items.size()) {
      refuse("{}: there is no item [{}] in a list of {}. Indices start at 0.", value_.place(),
             *index, items.size());
    }
    return {*index, word.size() + (bracket ? 2 : 0)};
  }

  Node value_;
};

}  // namespace

void apply_override(Node& root, const std::string& assignment) {
  const std::string source = "override " + quoted_text(assignment);
  const std::size_t equals = assignment.find('=');
  const std::string_view path = trimmed(std::string_view(assignment).substr(0, equals));
  if (equals == std::string::npos || path.empty() || path.size() > longest_path) {
    refuse("{}: write KEY=VALUE, as in solver.tolerance=1e-6.", source);
  }
  Assignment(parse_document(assignment.substr(equals + 1), source, Places::source_only))
      .apply(root, path);
}

}  // namespace stiction
