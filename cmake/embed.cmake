# Writes the files of viewer/ into one C++ source.    cmake -DFILES=... -DOUTPUT=... -P embed.cmake
set(entries "")
foreach(file IN LISTS FILES)
  get_filename_component(name "${file}" NAME)
  file(READ "${file}" text)
  string(APPEND entries "      {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"io/viewer/page.hpp\"

std::span<const stiction::viewer::PageFile> stiction::viewer::page_files() {
  static constexpr PageFile files[] = {
${entries}  };
  return files;
}
")
