# The fuzzers, which a sanitized build with clang has, and the program whose system calls can be made to fail.

option(GFXDUMP_FUZZ "Let the fuzzers see comparisons too, which finds more and slows all else" OFF)
option(GFXDUMP_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)

if(GFXDUMP_SANITIZE)
  add_compile_definitions(GFXD_EXACT_ARENAS)
elseif(GFXDUMP_SANITIZE_THREADS)
  set(CMAKE_C_FLAGS_RELEASE -O0) # which halves the time to build
  string(APPEND CMAKE_C_FLAGS " -fsanitize=thread")
  target_compile_options(isagen PRIVATE -fno-sanitize=thread -O1) # or its run would take as long as all else
  target_link_options(isagen PRIVATE -fno-sanitize=thread)
endif()
if(NOT GFXDUMP_TESTS)
  return()
endif()

# All of the program but `main`, without compiling it again.
add_library(commands STATIC "$<FILTER:$<TARGET_OBJECTS:gfxdump-cli>,EXCLUDE,/main\\.c\\.o$>")
set_target_properties(commands PROPERTIES LINKER_LANGUAGE C)
add_dependencies(commands gfxdump-cli)
target_include_directories(commands INTERFACE src)
target_link_libraries(commands INTERFACE $<TARGET_PROPERTY:gfxdump-cli,LINK_LIBRARIES>)

add_executable(gfxdump-faulty tests/faults/faults.c $<TARGET_OBJECTS:gfxdump-cli>)
target_link_libraries(gfxdump-faulty PRIVATE commands)
target_link_options(gfxdump-faulty PRIVATE LINKER:--wrap=mmap64,--wrap=pread64,--wrap=pthread_create,--wrap=write)
if(GFXDUMP_SANITIZE)
  target_link_options(gfxdump-faulty PRIVATE LINKER:--wrap=newlocale)
  target_compile_definitions(gfxdump-faulty PRIVATE SANITIZED)
  target_compile_options(gfxdump-faulty PRIVATE -fno-sanitize=all)
endif()

# Every build compiles them, for its warnings and for clang-tidy.
add_library(fuzz-support STATIC tests/fuzz/commands.c tests/fuzz/object.c tests/fuzz/support.c)
target_link_libraries(fuzz-support PUBLIC commands isa-samples)
file(GLOB fuzzers CONFIGURE_DEPENDS tests/fuzz/fuzz_*.c)
foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  if(GFXDUMP_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL Clang)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer LINKER:--wrap=write,--undefined=__wrap_write)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_link_libraries(${name} PRIVATE fuzz-support)
endforeach()

if(GFXDUMP_FUZZ)
  string(APPEND CMAKE_C_FLAGS " -fsanitize=fuzzer-no-link")
  target_compile_options(fuzz-support PRIVATE -fno-sanitize=fuzzer-no-link)
elseif(GFXDUMP_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL Clang)
  string(APPEND CMAKE_C_FLAGS " -fsanitize-coverage=inline-8bit-counters,pc-table")
endif()
