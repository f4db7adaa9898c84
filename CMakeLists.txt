cmake_minimum_required(VERSION 3.18)
project(gfxdump VERSION 0.1.0 LANGUAGES C)

option(GFXDUMP_TESTS "Build the test programs" OFF)
option(GFXDUMP_WERROR "Treat warnings as errors" OFF)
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
if(GFXDUMP_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -g)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(Threads REQUIRED)
find_path(IBERTY_INCLUDE_DIR libiberty/demangle.h)
find_library(IBERTY_LIBRARY iberty)
if(NOT IBERTY_INCLUDE_DIR OR NOT IBERTY_LIBRARY)
  message(FATAL_ERROR "libiberty is missing: install libiberty-dev (Debian, Ubuntu) or binutils-devel (Fedora)")
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS src/cli/*.c)
list(REMOVE_ITEM library_sources ${program_sources})

add_library(gfxdump STATIC ${library_sources})
target_include_directories(gfxdump PUBLIC include PRIVATE src)
target_include_directories(gfxdump SYSTEM PRIVATE ${IBERTY_INCLUDE_DIR})
target_compile_definitions(gfxdump PRIVATE GFXD_VERSION="${PROJECT_VERSION}")
target_link_libraries(gfxdump PRIVATE ${IBERTY_LIBRARY} Threads::Threads)

add_executable(gfxdump-cli ${program_sources})
set_target_properties(gfxdump-cli PROPERTIES OUTPUT_NAME gfxdump)
target_include_directories(gfxdump-cli PRIVATE src)
target_link_libraries(gfxdump-cli PRIVATE gfxdump Threads::Threads)

include(cmake/isa.cmake OPTIONAL)
