// The tables that describe a recording's bodies have no checksums in their rows, so one covers all.
#pragma once

#include <cstdint>

#include "io/recording/contents.hpp"

namespace stiction {

/// Stored recordings hold this number, so what it covers can never change.
[[nodiscard]] std::int64_t header_checksum(const RecordingHeader& header);

}  // namespace stiction
