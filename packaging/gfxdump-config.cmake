# Defines gfxdump::gfxdump, the shared library, and gfxdump::static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/gfxdump-targets.cmake")

if(NOT TARGET gfxdump::gfxdump) # it was built without the shared one
  add_library(gfxdump::gfxdump INTERFACE IMPORTED)
  set_target_properties(gfxdump::gfxdump PROPERTIES INTERFACE_LINK_LIBRARIES gfxdump::static)
endif()
