// A YAML or JSON text as a tree that remembers where each value was written.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stiction {

/// Copies share their children, so an alias costs nothing.
struct Node {
  enum class Kind : std::uint8_t { scalar, list, map };

  Kind kind = Kind::scalar;
  bool quoted = false;
  std::uint32_t line = 0;  ///< From 1. Zero where the source has no lines to speak of.
  std::uint32_t column = 0;
  std::shared_ptr<const std::string> source;
  std::string text;
  std::shared_ptr<const std::vector<Node>> children;  ///< A map's are key, value, key, value.

  [[nodiscard]] std::span<const Node> items() const {
    return children ? std::span(*children) : std::span<const Node>();
  }
  /// The value under a key of a map.
  [[nodiscard]] const Node* find(std::string_view key) const;
  /// Nothing was written after the colon.
  [[nodiscard]] bool is_blank() const { return kind == Kind::scalar && !quoted && text.empty(); }
  [[nodiscard]] bool is_null() const {
    return kind == Kind::scalar && !quoted && (text == "null" || text == "~");
  }
  /// "file:line:column"
  [[nodiscard]] std::string place() const;
};

enum class Places { lines, source_only };

/// Refuses bad syntax, a key given twice, and nesting or aliases without reasonable bounds.
/// Merge keys (`<<`) are resolved. Tabs may indent, where their width does not matter.
[[nodiscard]] Node parse_document(std::string_view text, const std::string& source,
                                  Places places = Places::lines);

/// Applies "solver.tolerance=1e-6", "bodies.brick.mass=2" or "bodies[0].position=[0, 0, 1]".
void apply_override(Node& root, const std::string& assignment);

}  // namespace stiction
