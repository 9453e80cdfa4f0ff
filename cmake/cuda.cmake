# The CUDA back end. Only the files that launch kernels go to nvcc. The others keep the flags of a
# build without CUDA, so ccache shares their objects between the two. It needs the presets' base folder
# for that, since each build has its own batches.
option(STICTION_CUDA "Build the CUDA back end" OFF)
set(STICTION_CUDA_TARGETS "80;89;90" CACHE STRING "The GPUs to make machine code for")

function(stiction_launches_kernels answer source)
  file(STRINGS ${source} line LIMIT_COUNT 1 REGEX "^#include \"exec/launch.hpp\"")
  set(${answer} "${line}" PARENT_SCOPE)
endfunction()

# Hands nvcc those of the files that launch kernels.
function(stiction_mark_kernels)
  if(NOT STICTION_CUDA)
    return()
  endif()
  foreach(source ${ARGN})
    stiction_launches_kernels(launches ${source})
    if(launches)
      set_source_files_properties(${source} PROPERTIES LANGUAGE CUDA)
    endif()
  endforeach()
endfunction()

if(NOT STICTION_CUDA)
  return()
endif()

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  unset(CMAKE_CUDA_COMPILER CACHE)
  message(FATAL_ERROR "nvcc is missing. Put the CUDA toolkit's bin folder on PATH, or build "
                      "without CUDA=1.")
endif()
set(CMAKE_CUDA_ARCHITECTURES OFF)
set(CMAKE_CUDA_RUNTIME_LIBRARY None)
enable_language(CUDA)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_CUDA_EXTENSIONS OFF)
# CMake learnt this flag in 3.25.2, and Debian 12 has 3.25.1.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)

# The slow half of nvcc runs once, and its PTX is assembled for each GPU. Later ones get the PTX.
list(TRANSFORM STICTION_CUDA_TARGETS PREPEND sm_ OUTPUT_VARIABLE codes)
foreach(code ${codes} compute_80)
  string(APPEND CMAKE_CUDA_FLAGS " -gencode=arch=compute_80,code=${code}")
endforeach()
# With no fused multiply-add, the GPU rounds as the CPU does.
string(APPEND CMAKE_CUDA_FLAGS " --fmad=false --expt-relaxed-constexpr")
if(STICTION_WERROR)
  string(APPEND CMAKE_CUDA_FLAGS " -Werror=all-warnings")
endif()

# By path, since CUDA::cudart_static would add an include folder to every file's flags.
find_library(STICTION_CUDART cudart_static HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
list(APPEND STICTION_LIBRARIES ${STICTION_CUDART} ${CMAKE_DL_LIBS} rt pthread)
