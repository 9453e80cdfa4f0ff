# What find_package(stiction) reads. The library is static, so its users link its dependencies too.
# The function keeps the variables that finding them sets out of the caller's project.
function(stiction_find_dependencies)
  include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
endfunction()

if(NOT TARGET stiction::stiction)
  stiction_find_dependencies()
  include(${CMAKE_CURRENT_LIST_DIR}/stiction-targets.cmake)
endif()
