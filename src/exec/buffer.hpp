// Arrays in an executor's memory. Kernels see them through spans, and the host through copies.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "exec/executor.hpp"
#include "math/vec3.hpp"

namespace stiction {

template <class T>
class Buffer;

/// Only a Buffer makes one, so a kernel cannot be handed the host's memory by mistake.
template <class T>
class KernelSpan {
 public:
  KernelSpan() = default;

  template <class Mutable, class = std::enable_if_t<std::is_same_v<const Mutable, T>>>
  // NOLINTNEXTLINE(google-explicit-constructor): adds const
  STICTION_INLINE KernelSpan(const KernelSpan<Mutable>& other)
      : data_(other.data()), size_(other.size()) {}

  STICTION_INLINE T& operator[](std::size_t index) const { return data_[index]; }
  [[nodiscard]] STICTION_INLINE std::size_t size() const { return size_; }
  [[nodiscard]] STICTION_INLINE bool empty() const { return size_ == 0; }
  [[nodiscard]] STICTION_INLINE T* data() const { return data_; }
  [[nodiscard]] STICTION_INLINE KernelSpan part(std::size_t first, std::size_t count) const {
    return {data_ + first, count};
  }

 private:
  friend class Buffer<std::remove_const_t<T>>;

  STICTION_INLINE KernelSpan(T* data, std::size_t size) : data_(data), size_(size) {}

  T* data_ = nullptr;
  std::size_t size_ = 0;
};

/// What a kernel reads, and what it may also write.
template <class T>
using Reads = KernelSpan<const T>;
template <class T>
using Writes = KernelSpan<T>;

/// It never gives memory back, so a steady step allocates nothing.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit Buffer(Executor& executor) : executor_(&executor) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() {
    if (data_ != nullptr) executor_->release(data_, capacity_ * sizeof(T));
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Reads<T> view() const { return {data_, size_}; }
  [[nodiscard]] Writes<T> view() { return {data_, size_}; }
  // NOLINTBEGIN(google-explicit-constructor): a buffer fills a kernel's member
  operator Reads<T>() const { return {data_, size_}; }
  operator Writes<T>() { return {data_, size_}; }
  // NOLINTEND(google-explicit-constructor)

  /// Keeps the entries that it had. New ones are not set.
  void resize(std::size_t size) {
    if (size > capacity_) {
      const std::size_t capacity = capacity_ == 0 ? size : std::max(size, capacity_ * 3 / 2);
      T* const data = static_cast<T*>(executor_->allocate(capacity * sizeof(T)));
      if (data_ != nullptr) {
        executor_->copy(data, data_, size_ * sizeof(T));
        executor_->release(data_, capacity_ * sizeof(T));
      }
      data_ = data;
      capacity_ = capacity;
    } else if (size > size_ && !executor_->on_host()) {
      executor_->forget(data_ + size_, (size - size_) * sizeof(T));
    }
    size_ = size;
  }
  void assign_zeros(std::size_t size) {
    replace(size);
    if (size > 0) executor_->clear(data_, size * sizeof(T));
  }
  void assign(Reads<T> values) {
    replace(values.size());
    if (size_ > 0) executor_->copy(data_, values.data(), size_ * sizeof(T));
  }
  void upload(std::span<const T> values) {
    replace(values.size());
    upload(values, 0);
  }
  /// Overwrites the entries from `first` on.
  void upload(std::span<const T> values, std::size_t first) {
    if (!values.empty()) executor_->upload(data_ + first, values.data(), values.size_bytes());
  }
  void download(std::span<T> values, std::size_t first) const {
    if (!values.empty()) executor_->download(values.data(), data_ + first, values.size_bytes());
  }
  void download(std::vector<T>& values) const {
    values.resize(size_);
    download(values, 0);
  }
  [[nodiscard]] T download(std::size_t index) const {
    T value;
    download({&value, 1}, index);
    return value;
  }
  /// Both must belong to one executor.
  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

 private:
  void replace(std::size_t size) {
    size_ = 0;
    resize(size);
  }

  Executor* executor_;
  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace stiction
