#include "io/scene/document.hpp"

#include <yaml.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>

#include "base/errors.hpp"
#include "io/limits.hpp"
#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

/// A long text counts as several values, since each alias copies it.
constexpr std::size_t letters_per_value = 64;

const char* text_of(const yaml_char_t* text) { return reinterpret_cast<const char*>(text); }

/// JSON writes a letter beyond U+FFFF as two escapes, which libyaml rejects. YAML's single escape
/// takes their place.
std::string join_surrogates(std::string_view text) {
  std::string joined(text);
  if (!trimmed(text).starts_with('{')) return joined;
  const auto escape_at = [&](std::size_t at) {
    unsigned code = 0;
    if (at + 6 <= text.size() && text.substr(at, 2) == "\\u") {
      std::from_chars(text.data() + at + 2, text.data() + at + 6, code, 16);
    }
    return code;
  };
  joined.clear();
  for (std::size_t at = 0; at < text.size(); ++at) {
    const unsigned high = text[at] == '\\' ? escape_at(at) - 0xD800 : ~0U;
    if (high < 0x400 && escape_at(at + 6) - 0xDC00 < 0x400) {
      joined += fmt::format("\\U{:08X}", 0x10000 + (high << 10U) + escape_at(at + 6) - 0xDC00);
      at += 11;
    } else {
      joined += text[at];
      if (text[at] == '\\' && at + 1 < text.size()) joined += text[++at];
    }
  }
  return joined;
}

std::string_view hint_at_syntax(std::string_view line, std::string_view text) {
  if (line.starts_with("```")) return "Remove the lines of backquotes.";
  if (text.find(no_break_space) != std::string_view::npos) {
    return "The text holds no-break spaces, as if pasted from a page. Make them plain spaces.";
  }
  if (trimmed(text).starts_with("//") || trimmed(line).starts_with("//")) {
    return "A comment starts with #.";
  }
  return "Check the brackets, quotes, commas and indentation.";
}

/// Of a line: its blanks, and the dashes of the items that start on it.
std::string_view indentation(std::string_view line) {
  std::size_t end = 0;
  const auto is_blank = [&](std::size_t at) {
    return at < line.size() && (line[at] == ' ' || line[at] == '\t');
  };
  while (is_blank(end) || (is_blank(end + 1) && line[end] == '-')) ++end;
  return line.substr(0, end);
}

/// Counts lines from 1. Zero if there is none.
std::size_t first_line_with_tabs(std::string_view text) {
  if (text.find('\t') == std::string_view::npos) return 0;
  for (std::size_t line = 1; !text.empty(); ++line) {
    if (indentation(take_line(text)).find('\t') != std::string_view::npos) return line;
  }
  return 0;
}

std::string indented_by_spaces(std::string_view text, std::size_t tab_width) {
  std::string spaced;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const std::string_view lead = indentation(line);
    const std::size_t start = spaced.size();
    for (const char letter : lead) {
      if (letter == '\t') {
        spaced.append(tab_width - (spaced.size() - start) % tab_width, ' ');
      } else {
        spaced += letter;
      }
    }
    spaced.append(line.substr(lead.size())) += '\n';
  }
  return spaced;
}

bool say_the_same(const Node& a, const Node& b) {  // NOLINT(misc-no-recursion)
  return a.kind == b.kind && a.text == b.text &&
         std::equal(a.items().begin(), a.items().end(), b.items().begin(), b.items().end(),
                    say_the_same);
}

class Parser {
 public:
  Parser(std::string_view text, const std::string& source, Places places)
      : text_(join_surrogates(text)),
        source_(std::make_shared<const std::string>(source)),
        places_(places) {
    if (yaml_parser_initialize(&parser_) == 0) fail("out of memory while reading {}", source);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text_.data()),
                                 text_.size());
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  Node document() {
    Node root = node_at({});
    while (advance() != YAML_STREAM_END_EVENT) {
      if (event_.type != YAML_DOCUMENT_START_EVENT) continue;
      advance();
      Node next = subtree(0).node;
      if (next.is_blank()) continue;
      if (!root.is_blank()) {
        refuse("{}: a second document starts here, and a file holds one scene. Remove the `---`.",
               next.place());
      }
      root = std::move(next);
    }
    return root;
  }

  /// After a refusal: whether it was of the syntax, and on which line.
  [[nodiscard]] bool met_bad_syntax() const { return parser_.error != YAML_NO_ERROR; }
  [[nodiscard]] std::size_t line_reached() const { return parser_.mark.line; }

 private:
  /// With its size and height as they would be with every alias written out.
  struct Subtree {
    Node node;
    std::size_t size = 1;
    int height = 0;
  };

  [[nodiscard]] Node node_at(const yaml_mark_t& mark) const {
    Node node;
    node.source = source_;
    if (places_ == Places::lines) {
      node.line = static_cast<std::uint32_t>(mark.line + 1);
      node.column = static_cast<std::uint32_t>(mark.column + 1);
    }
    return node;
  }

  [[noreturn]] void refuse_syntax() const {
    yaml_mark_t mark = parser_.problem_mark;
    std::string_view line = text_;
    if (parser_.error == YAML_READER_ERROR) {  // It gives an offset alone.
      const std::string_view before = line.substr(0, parser_.problem_offset);
      mark.line = static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n'));
      mark.column = before.size() - (before.rfind('\n') + 1);
    }
    for (std::size_t skipped = 0; skipped < mark.line; ++skipped) take_line(line);
    std::string message = parser_.problem != nullptr ? parser_.problem : "cannot be read";
    if (parser_.context != nullptr && places_ == Places::lines) {
      message += fmt::format(" {} from line {}", parser_.context, parser_.context_mark.line + 1);
    }
    refuse("{}: this is not valid YAML or JSON: {}. {}", node_at(mark).place(), message,
           hint_at_syntax(take_line(line), text_));
  }

  yaml_event_type_t advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) refuse_syntax();
    return event_.type;
  }

  Subtree alias(const Node& here) {
    const auto found = anchors_.find(text_of(event_.data.alias.anchor));
    if (found == anchors_.end()) {
      refuse("{}: no anchor {} is complete before this alias.", here.place(),
             quoted_text(text_of(event_.data.alias.anchor)));
    }
    aliased_values_ += found->second.size;
    if (aliased_values_ > limits::aliased_values) {
      refuse("{}: aliases repeat more than {} values. Use `copies` for many bodies.", here.place(),
             limits::aliased_values);
    }
    return found->second;
  }

  /// Reads the value that starts with the current event.
  Subtree subtree(int depth) {
    Subtree tree{node_at(event_.start_mark)};
    const bool is_alias = event_.type == YAML_ALIAS_EVENT;
    const std::string place = is_alias || depth > limits::scene_nesting ? tree.node.place() : "";
    if (is_alias) tree = alias(tree.node);
    if (depth + tree.height > limits::scene_nesting) {
      refuse("{}: values nest more than {} deep. Check the brackets.", place,
             limits::scene_nesting);
    }
    if (is_alias) return tree;

    const bool is_scalar = event_.type == YAML_SCALAR_EVENT;
    const bool is_map = event_.type == YAML_MAPPING_START_EVENT;
    const yaml_char_t* label = is_scalar ? event_.data.scalar.anchor
                               : is_map  ? event_.data.mapping_start.anchor
                                         : event_.data.sequence_start.anchor;
    const std::string anchor = label != nullptr ? text_of(label) : "";
    if (is_scalar) {
      tree.node.text.assign(text_of(event_.data.scalar.value), event_.data.scalar.length);
      tree.size += tree.node.text.size() / letters_per_value;
      tree.node.quoted = event_.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    } else {
      std::vector<Node> children;
      while (advance() != (is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT)) {
        Subtree child = subtree(depth + 1);
        tree.size += child.size;
        tree.height = std::max(tree.height, child.height + 1);
        children.push_back(std::move(child.node));
      }
      tree.node.kind = is_map ? Node::Kind::map : Node::Kind::list;
      tree.node.children = std::make_shared<const std::vector<Node>>(is_map ? resolve_keys(children)
                                                                            : std::move(children));
    }
    if (!anchor.empty()) anchors_[anchor] = tree;
    return tree;
  }

  std::vector<Node> resolve_keys(const std::vector<Node>& written) {
    std::map<std::string_view, const Node*> seen;
    std::vector<Node> entries;
    std::span<const Node> merged;
    for (std::size_t i = 0; i < written.size(); i += 2) {
      const Node& key = written[i];
      const Node& value = written[i + 1];
      if (key.kind != Node::Kind::scalar) refuse("{}: a key must be a word.", key.place());
      const auto [first, fresh] = seen.try_emplace(key.text, &key);
      if (!fresh) {
        refuse("{}: the key {} is given twice; the first is at {}. Remove one.{}", key.place(),
               quoted_text(key.text), first->second->place(),
               parse_number(key.text) ? " Write decimals with a point, not a comma." : "");
      }
      if (key.text == "<<" && !key.quoted) {
        merged = value.kind == Node::Kind::list ? value.items() : std::span(&value, 1);
      } else {
        entries.insert(entries.end(), {key, value});
      }
    }
    for (const Node& base : merged) {
      if (base.kind != Node::Kind::map) refuse("{}: `<<` merges only maps.", base.place());
      merged_keys_ += base.items().size() / 2;
      if (merged_keys_ > limits::merged_keys + text_.size()) {
        refuse(
            "{}: `<<` repeats more than {} keys, plus one for each byte of the scene. Use "
            "`copies` for many bodies.",
            written[0].place(), limits::merged_keys);
      }
      for (std::size_t i = 0; i < base.items().size(); i += 2) {
        if (!seen.try_emplace(base.items()[i].text, &base).second) continue;
        entries.insert(entries.end(), {base.items()[i], base.items()[i + 1]});
      }
    }
    return entries;
  }

  std::string text_;
  std::shared_ptr<const std::string> source_;
  Places places_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::map<std::string, Subtree> anchors_;
  std::size_t aliased_values_ = 0;
  std::size_t merged_keys_ = 0;
};

/// YAML forbids tabs there, but they are clear if each usual width that fits says the same.
Node parse_with_tabs(std::string_view text, const std::string& source, Places places) {
  const std::size_t first = first_line_with_tabs(text);
  std::optional<Node> found;
  std::size_t furthest = 0;
  std::string refusal;
  for (const std::size_t width : {2U, 4U, 8U}) {
    Parser parser(indented_by_spaces(text, width), source, places);
    Node root;
    try {
      root = parser.document();
    } catch (const Error& error) {
      if (refusal.empty() || parser.line_reached() > furthest) refusal = error.what();
      furthest = std::max(furthest, parser.line_reached());
      continue;
    }
    if (found && !say_the_same(*found, root)) {
      refuse(
          "{}:{}: tabs and spaces both indent this file, so its meaning depends on a tab's width. "
          "Indent with spaces, not tabs.",
          source, first);
    }
    if (!found) found = std::move(root);
  }
  if (!found) refuse("{} Tabs start on line {}: indent with spaces, not tabs.", refusal, first);
  return *found;
}

}  // namespace

const Node* Node::find(std::string_view key) const {
  for (std::size_t i = 0; kind == Kind::map && i < items().size(); i += 2) {
    if (items()[i].text == key) return &items()[i + 1];
  }
  return nullptr;
}

std::string Node::place() const {
  return line == 0 ? *source : fmt::format("{}:{}:{}", *source, line, column);
}

Node parse_document(std::string_view text, const std::string& source, Places places) {
  Parser parser(text, source, places);
  try {
    return parser.document();
  } catch (const Error&) {
    if (!parser.met_bad_syntax() || first_line_with_tabs(text) == 0) throw;
  }
  return parse_with_tabs(text, source, places);
}

}  // namespace stiction
