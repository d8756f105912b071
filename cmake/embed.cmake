# Usage: cmake -DOUTPUT=assets.cpp -DFILES=a;b -DNAMES=a;b -P embed.cmake
# Writes the table of tools/lab/common/assets.h.

set(rows "")
foreach(path name IN ZIP_LISTS FILES NAMES)
  file(SIZE ${path} size)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "      {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"tools/lab/common/assets.h\"

std::span<const shunt::lab::Asset> shunt::lab::allAssets() {
  static constexpr Asset kAssets[] = {
${rows}  };
  return kAssets;
}
")
