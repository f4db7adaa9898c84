cmake_minimum_required(VERSION 3.18)
project(gfxdump VERSION 0.1.0 LANGUAGES C)

option(GFXDUMP_TESTS "Build the test programs" OFF)
option(GFXDUMP_WERROR "Treat warnings as errors" OFF)
option(GFXDUMP_PORTABLE "Use no vector instructions of our own" OFF)
option(GFXDUMP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wcast-qual -Wformat=2 -Wundef -Wvla -Wwrite-strings -Wno-missing-field-initializers)
if(GFXDUMP_WERROR)
  add_compile_options(-Werror)
endif()
if(GFXDUMP_PORTABLE)
  add_compile_definitions(GFXD_PORTABLE)
endif()
if(GFXDUMP_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -g)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(Threads REQUIRED)

# Linked statically where it can be: loading a shared library would add to every start.
macro(require name header debian fedora)
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_LIBRARY NAMES lib${name}.a ${name})
  if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
    message(FATAL_ERROR "lib${name} is missing: install ${debian} (Debian, Ubuntu) or ${fedora} (Fedora)")
  endif()
  list(APPEND required_includes ${${name}_INCLUDE_DIR})
  list(APPEND required_libraries ${${name}_LIBRARY})
endmacro()
require(iberty libiberty/demangle.h libiberty-dev binutils-devel)
require(yaml yaml.h libyaml-dev libyaml-devel)
require(zstd zstd.h libzstd-dev libzstd-devel)
require(z zlib.h zlib1g-dev zlib-devel)
require(pcre2-8 pcre2.h libpcre2-dev pcre2-devel)
require(md md5.h libmd-dev libmd-devel)
require(json-c json-c/json_tokener.h libjson-c-dev json-c-devel)
set(archive_LIBRARY ${CMAKE_DL_LIBS}) # it is loaded when a package is met, so only its header is needed
require(archive archive.h libarchive-dev libarchive-devel)
set(dw_LIBRARY ${CMAKE_DL_LIBS}) # likewise, when DWARF is wanted
if(GFXDUMP_SANITIZE) # gcc 12's leak checker crashes on the thread-local storage of a library that is loaded late
  list(APPEND dw_LIBRARY dw)
endif()
require(dw elfutils/libdw.h libdw-dev elfutils-devel)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS src/cli/*.c)
list(REMOVE_ITEM library_sources ${program_sources})

add_library(gfxdump STATIC ${library_sources})
target_include_directories(gfxdump PUBLIC include PRIVATE src)
target_include_directories(gfxdump SYSTEM PRIVATE ${required_includes})
target_compile_definitions(gfxdump PRIVATE GFXD_VERSION="${PROJECT_VERSION}")
target_link_libraries(gfxdump PRIVATE ${required_libraries} Threads::Threads)

add_executable(gfxdump-cli ${program_sources})
set_target_properties(gfxdump-cli PROPERTIES OUTPUT_NAME gfxdump)
target_include_directories(gfxdump-cli PRIVATE src)
target_include_directories(gfxdump-cli SYSTEM PRIVATE ${iberty_INCLUDE_DIR} ${json-c_INCLUDE_DIR} ${pcre2-8_INCLUDE_DIR})
target_link_libraries(gfxdump-cli PRIVATE gfxdump ${iberty_LIBRARY} ${json-c_LIBRARY} ${pcre2-8_LIBRARY} Threads::Threads)

file(GLOB page_files CONFIGURE_DEPENDS web/*)
add_custom_command(OUTPUT page.c DEPENDS cmake/page.cmake ${page_files} VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DWEB=${PROJECT_SOURCE_DIR}/web -DOUTPUT=page.c
                           -P ${PROJECT_SOURCE_DIR}/cmake/page.cmake)
target_sources(gfxdump-cli PRIVATE ${PROJECT_BINARY_DIR}/page.c)

if(GFXDUMP_TESTS)
  file(GLOB test_sources CONFIGURE_DEPENDS tests/*.c)
  foreach(source ${test_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE gfxdump)
  endforeach()
endif()

include(cmake/isa.cmake)
