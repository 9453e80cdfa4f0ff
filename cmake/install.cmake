# `cmake --install` gives the program, and a package for find_package(stiction).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/stiction)
install(TARGETS stiction_program)
install(TARGETS stiction EXPORT stiction-targets)
install(DIRECTORY include/stiction DESTINATION include)
install(FILES LICENSE TYPE DOC)
install(EXPORT stiction-targets NAMESPACE stiction:: DESTINATION ${package_folder})

# Public names stay, so a later version serves a project that asks for an earlier one.
write_basic_package_version_file(stiction-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/stiction-config-version.cmake
        DESTINATION ${package_folder})
install(FILES cmake/install_config.cmake DESTINATION ${package_folder} RENAME stiction-config.cmake)
