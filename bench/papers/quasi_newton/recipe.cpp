#include "recipe.hpp"

#include <algorithm>
#include <initializer_list>
#include <sstream>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace stiction::paper {
namespace {

template <class Value>
Value named(const std::string& name,
            std::initializer_list<std::pair<std::string_view, Value>> values) {
  for (const auto& [known, value] : values) {
    if (known == name) return value;
  }
  throw std::runtime_error("a recipe cannot have \"" + name + "\". See recipe.hpp.");
}

}  // namespace

Recipe::Recipe(const std::string& words) {
  std::istringstream stream(words);
  for (std::string key, value; std::getline(stream, key, '=');) {
    std::getline(stream, value, ',');
    if (key == "engine") {
      engine = named<Descent>(value, {{"lbfgs", Descent::lbfgs},
                                      {"projective", Descent::projective},
                                      {"chebyshev", Descent::chebyshev},
                                      {"newton", Descent::newton}});
    } else if (key == "matrix") {
      matrix = named<Matrix>(value, {{"fitted", Matrix::fitted},
                                     {"identity", Matrix::identity},
                                     {"rest", Matrix::rest},
                                     {"warped", Matrix::warped},
                                     {"first", Matrix::first},
                                     {"projected", Matrix::projected},
                                     {"indefinite", Matrix::indefinite}});
    } else if (key == "share" || key == "radius") {
      (key == "share" ? share : radius) = std::stod(value);
    } else if (key == "search") {
      search = named<bool>(value, {{"yes", true}, {"no", false}});
    } else {
      *named<int*>(key, {{"history", &history}, {"cg", &cg}, {"most", &most}}) =
          std::max(0, std::stoi(value));
    }
  }
}

}  // namespace stiction::paper
