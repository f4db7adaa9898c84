# The page that `report` writes, as C. Run as a script: cmake -DWEB=FOLDER -DOUTPUT=FILE -P page.cmake

file(READ "${WEB}/page.html" page)
file(READ "${WEB}/page.css" style)
string(REPLACE "/* style */" "${style}" page "${page}")
file(GLOB scripts "${WEB}/*.js")
foreach(path ${scripts})
  file(READ "${path}" text)
  string(APPEND script "${text}")
endforeach()
string(REPLACE "/* script */" "${script}" page "${page}")

string(FIND "${page}" "/* data */" at)
string(SUBSTRING "${page}" 0 ${at} start)
math(EXPR at "${at} + 10")
string(SUBSTRING "${page}" ${at} -1 end)

set(code "#include \"query/report/template.h\"\n")
foreach(part start end)
  string(HEX "${${part}}" bytes)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND code "static const unsigned char ${part}[] = {${bytes}};\n"
                     "gfxd_text gfxd_page_${part}(void) {\n"
                     "    return (gfxd_text){(const char *)${part}, sizeof ${part}};\n}\n")
endforeach()
file(WRITE "${OUTPUT}" "${code}")
