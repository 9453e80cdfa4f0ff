#pragma once

/// Keeps the next loop from being unrolled on the host. On a GPU an array stays in registers only
/// if its loops are unrolled, so nvcc decides for itself.
#ifdef __CUDACC__
#define STICTION_ROLLED
#else
#define STICTION_ROLLED _Pragma("GCC unroll 1")
#endif
