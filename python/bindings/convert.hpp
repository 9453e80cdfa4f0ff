// The library's values as plain dicts of NumPy arrays. Each array owns its memory.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "stiction/arrays.hpp"
#include "stiction/simulation.hpp"

namespace stiction::python {

namespace nb = nanobind;

template <class Number, class Item>
nb::object owning_array(std::vector<Item> items, std::initializer_list<std::size_t> shape) {
  items.reserve(1);  // An empty array needs an address too.
  auto kept = std::make_unique<std::vector<Item>>(std::move(items));
  void* const data = kept->data();
  const nb::capsule owner(kept.release(), [](void* pointer) noexcept {
    const std::unique_ptr<std::vector<Item>> ended(static_cast<std::vector<Item>*>(pointer));
  });
  return nb::cast(nb::ndarray<nb::numpy, Number>(data, shape, owner));
}

/// Of shape (n,) from numbers, and (n, k) from arrays of k.
template <class Item>
nb::object to_numpy(std::vector<Item> items) {
  const std::size_t count = items.size();
  if constexpr (std::is_arithmetic_v<Item>) {
    return owning_array<Item>(std::move(items), {count});
  } else {
    return owning_array<typename Item::value_type>(std::move(items),
                                                   {count, std::tuple_size_v<Item>});
  }
}

template <std::size_t Size>
nb::object to_numpy(const std::array<double, Size>& values) {
  return to_numpy(std::vector<double>(values.begin(), values.end()));
}

/// One member of each item.
template <class Item, class Member>
std::vector<Member> column(const std::vector<Item>& items, Member Item::*member) {
  std::vector<Member> values;
  values.reserve(items.size());
  for (const Item& item : items) values.push_back(item.*member);
  return values;
}

/// Messages can quote paths, which need not be UTF-8.
[[nodiscard]] nb::str to_text(std::string_view text);
[[nodiscard]] nb::list to_texts(const std::vector<std::string>& texts);
[[nodiscard]] std::string from_bytes(nb::handle bytes);
[[nodiscard]] nb::bytes to_bytes(std::string_view bytes);

/// In the order of the struct's members.
[[nodiscard]] nb::tuple to_tuple(const StepReport& report);
[[nodiscard]] nb::dict to_dict(const BodyState& body);
[[nodiscard]] nb::dict to_dict(BodyArrays bodies);
[[nodiscard]] nb::dict to_dict(ContactArrays contacts);
[[nodiscard]] nb::dict to_dict(VertexArrays vertices);
[[nodiscard]] nb::dict to_dict(const std::vector<JointState>& joints);
[[nodiscard]] nb::dict to_dict(const std::vector<SinkState>& sinks);

[[nodiscard]] SimulationOptions simulation_options(int threads, bool cuda);

void bind_scene(nb::module_& module);
void bind_simulation(nb::module_& module);
void bind_recording(nb::module_& module);

}  // namespace stiction::python
