# Contraction would fuse a multiply and an add on some targets only, and change the bits.
set(options -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wno-psabi
            -Wno-missing-field-initializers)
if(STICTION_BATCHES AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  list(APPEND options -Wno-subobject-linkage)  # It takes a batch's members for headers.
endif()
if(STICTION_WERROR)
  list(APPEND options -Werror)
endif()
add_compile_options("$<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=$<JOIN:${options},$<COMMA>>,${options}>")
# The Python module links the same objects as the program. Hidden symbols keep their calls direct.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
set(kernels ${sources})
list(FILTER kernels INCLUDE REGEX "_simd\\.cpp$")
list(FILTER sources EXCLUDE REGEX "_simd\\.cpp$")

if(STICTION_CUDA)
  list(FILTER sources EXCLUDE REGEX "/cuda/absent\\.cpp$")
endif()

# These keep their sums in registers only if short loops are unrolled, which -O2 does not do.
set_source_files_properties(src/elasticity/kernels_simd.cpp src/linalg/vector_kernels_simd.cpp
                            src/linalg/cholesky.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

set_source_files_properties(src/io/recording/writer.cpp PROPERTIES
                            COMPILE_DEFINITIONS STICTION_VERSION="${PROJECT_VERSION}")

find_file(STICTION_FONT DejaVuSans.ttf PATHS /usr/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF
          DOC "The font of pictures, which is built into the library")
if(NOT STICTION_FONT)
  message(FATAL_ERROR "DejaVu Sans is missing. Install fonts-dejavu-core, or run `make build`.")
endif()
set_source_files_properties(src/io/picture/lettering.cpp PROPERTIES
                            COMPILE_DEFINITIONS STICTION_FONT="${STICTION_FONT}")

stiction_batch(sources)
# A rigid step is many short loops over contacts, which gain from -O3's inlining.
foreach(source ${sources})
  if(source MATCHES "src/(collision|dynamics|dynamics/sweep|simulation)(/[a-z_]+)?\\.cpp$"
     AND NOT source MATCHES "_kernels|/(features|grains|deformable)\\.cpp$")
    set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS
                 $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O3>)
  endif()
endforeach()
if(STICTION_CUDA)
  stiction_mark_kernels(${sources})
  list(APPEND sources src/exec/cuda/driver.cu)
endif()

add_library(stiction STATIC ${sources})
add_library(stiction::stiction ALIAS stiction)
target_compile_features(stiction PUBLIC cxx_std_20)
target_include_directories(stiction
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE src)
target_link_libraries(stiction PRIVATE ${STICTION_LIBRARIES})

# Tests and benchmarks see the private headers too.
add_library(stiction_internal INTERFACE)
target_include_directories(stiction_internal INTERFACE src)
target_link_libraries(stiction_internal INTERFACE stiction ${STICTION_LIBRARIES})

# Each *_simd.cpp is built once for each target, in a namespace of that name. exec/simd.hpp picks
# one at run time.
function(stiction_simd_target name bytes)
  if(NOT kernels)
    return()
  endif()
  add_library(stiction_${name} OBJECT ${kernels})
  target_include_directories(stiction_${name} PRIVATE src include)
  target_compile_definitions(stiction_${name} PRIVATE STICTION_TARGET=${name}
                                                      STICTION_PACK_BYTES=${bytes})
  if(NOT STICTION_SANITIZE)
    target_compile_options(stiction_${name} PRIVATE ${ARGN})
  endif()
  target_sources(stiction PRIVATE $<TARGET_OBJECTS:stiction_${name}>)
endfunction()

stiction_simd_target(scalar 0)
stiction_simd_target(baseline 16)  # SSE2 or NEON
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  stiction_simd_target(avx2 32 -mavx2)
  stiction_simd_target(avx512 64 -mavx512f -mavx512dq -mavx512vl -mavx512bw)
endif()
