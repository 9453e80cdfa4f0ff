// Runs a suite on every back end. Its GPU tests are skipped where no GPU can be used, or fail if
// STICTION_REQUIRE_GPU is set.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <optional>
#include <string>

#include "exec/executor.hpp"
#include "stiction/error.hpp"

namespace stiction {

class OnBackend : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    try {
      executor_.emplace(GetParam());
    } catch (const Error& error) {
      // NOLINTNEXTLINE(concurrency-mt-unsafe)
      if (GetParam() != Backend::cuda || std::getenv("STICTION_REQUIRE_GPU") != nullptr) throw;
      GTEST_SKIP() << error.what();
    }
  }
  Executor& executor() { return *executor_; }

 private:
  std::optional<Executor> executor_;
};

inline std::string backend_name(const testing::TestParamInfo<Backend>& backend) {
  return backend.param == Backend::threads  ? "threads"
         : backend.param == Backend::strict ? "strict"
                                            : "cuda";
}

}  // namespace stiction

/// For a suite that is an alias of OnBackend.
#define STICTION_ON_EVERY_BACKEND(Suite) \
  INSTANTIATE_TEST_SUITE_P(              \
      , Suite, testing::Values(Backend::threads, Backend::strict, Backend::cuda), backend_name)
