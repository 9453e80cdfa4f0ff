# The viewer's page is part of the library, which then needs no file beside it.
file(GLOB page_files CONFIGURE_DEPENDS viewer/*.html viewer/*.css viewer/*.js)
set(page_source ${PROJECT_BINARY_DIR}/page_files.cpp)
add_custom_command(
  OUTPUT ${page_source}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${page_files}" -DOUTPUT=${page_source}
          -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  DEPENDS ${page_files} ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  COMMENT "Embedding the viewer"
  VERBATIM)
target_sources(stiction PRIVATE ${page_source})
