#include "exec/executor.hpp"

#include <algorithm>
#include <utility>

#include "exec/algorithms.hpp"
#include "exec/driver.hpp"
#include "exec/strict/launch.hpp"

namespace stiction {

Executor::Executor(Backend backend)
    : backend_(backend),
      driver_(backend == Backend::threads  ? make_host_driver()
              : backend == Backend::strict ? make_strict_driver()
                                           : make_cuda_driver()) {}

Executor::~Executor() { release(scratch_, scratch_bytes_); }

void* Executor::allocate(std::size_t bytes) { return driver_->allocate(bytes); }

void Executor::release(void* memory, std::size_t /*bytes*/) noexcept {
  if (memory != nullptr) driver_->release(memory);
}

void Executor::upload(void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  traffic_.uploaded += bytes;
  driver_->upload(to, from, bytes);
}

void Executor::download(void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  traffic_.downloaded += bytes;
  ++traffic_.downloads;
  driver_->download(to, from, bytes);
}

void Executor::copy(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0 && to != from) driver_->copy(to, from, bytes);
}

void Executor::clear(void* memory, std::size_t bytes) {
  if (bytes > 0) driver_->fill(memory, 0, bytes);
}

void Executor::forget(void* memory, std::size_t bytes) {
  if (bytes > 0 && backend_ == Backend::strict) driver_->fill(memory, poison_byte, bytes);
}

void Executor::wait() { driver_->wait(); }

void Executor::grow_scratch(std::size_t bytes) {
  release(std::exchange(scratch_, nullptr), std::exchange(scratch_bytes_, 0));
  const std::size_t room = std::max<std::size_t>(4096, bytes + bytes / 2);
  scratch_ = allocate(room);
  scratch_bytes_ = room;
}

std::uint32_t exclusive_scan(Executor& executor, Writes<std::uint32_t> values) {
  return values.empty() ? 0 : executor.driver().scan(executor, values.data(), values.size());
}

void sort_by_key(Executor& executor, Writes<std::uint64_t> keys, Writes<std::uint32_t> values,
                 int key_bits) {
  if (keys.size() < 2 || key_bits <= 0) return;
  executor.driver().sort(executor,
                         {keys.data(), values.empty() ? nullptr : values.data(), keys.size()},
                         std::min(key_bits, 64));
}

}  // namespace stiction
