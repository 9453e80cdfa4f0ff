#include <algorithm>
#include <array>
#include <iterator>

#include "io/limits.hpp"
#include "io/robot/mjcf.hpp"

namespace stiction::robot {
namespace {

class Includer {
 public:
  Includer(const std::string& file, const Assets& assets) : file_(file), assets_(assets) {}

  /// A file is named from the folder of the first file, or else of the one that includes it.
  // NOLINTNEXTLINE(misc-no-recursion)
  void splice(Element& element, const std::string& within, std::size_t depth = 0) {
    if (depth > limits::robot_nesting) {
      refuse("{}: elements nest more than {} deep, through all includes. Shorten the chain.",
             element.place, limits::robot_nesting);
    }
    if (element.tag == "body") check_link_count(element, ++bodies_);
    std::vector<Element> children;
    for (Element& child : element.children) {
      if (child.tag != "include") {
        splice(child, within, depth + 1);
        children.push_back(std::move(child));
        continue;
      }
      const Attributes given(child, "");
      const std::array names{beside(file_, given.required("file")),
                             beside(within, given.required("file"))};
      const Assets::Found found = assets_.find(given.item(), names, "");
      if (!seen_.insert(found.path).second)
        given.item().refuse("{} is included twice. Remove one <include>.", found.path);
      if (seen_.size() > limits::robot_includes)
        given.item().refuse("a robot includes at most {} files. Merge some.",
                            limits::robot_includes);
      Element included = parse_xml(found.bytes, found.path);
      splice(included, names[found.candidate], depth);
      std::move(included.children.begin(), included.children.end(), std::back_inserter(children));
    }
    element.children = std::move(children);
  }

 private:
  const std::string& file_;
  const Assets& assets_;
  std::set<std::string> seen_;
  std::size_t bodies_ = 0;
};

}  // namespace

void splice_includes(Element& root, const std::string& file, const Assets& assets) {
  Includer(file, assets).splice(root, file);
}

}  // namespace stiction::robot
