cmake_minimum_required(VERSION 3.18)
project(disassemble LANGUAGES CXX)

find_package(gfxdump 0.1 REQUIRED)

add_executable(disassemble disassemble.cpp)
target_link_libraries(disassemble PRIVATE gfxdump::gfxdump)

add_executable(disassemble-static disassemble.cpp)
target_link_libraries(disassemble-static PRIVATE gfxdump::static)
