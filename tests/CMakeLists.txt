add_subdirectory(support)

# Unit tests reach internal names, which a shared library hides.
if(NOT BUILD_SHARED_LIBS)
  add_subdirectory(unit)
endif()

if(CMAKE_CROSSCOMPILING AND WIN32 AND AFTERGLOW_TOOL)
  add_subdirectory(tool/windows)
endif()

# The rest need the host's GL and programs.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

# The gallery's mesh files need it.
add_library(afterglow_test_meshes INTERFACE)
if(TARGET afterglow::meshes)
  target_link_libraries(afterglow_test_meshes INTERFACE afterglow::meshes)
  target_compile_definitions(afterglow_test_meshes INTERFACE TEST_READ_MESH=ag_read_mesh)
else()
  target_compile_definitions(afterglow_test_meshes INTERFACE TEST_READ_MESH=NULL)
endif()

if(AFTERGLOW_GL)
  add_subdirectory(bench)
  add_subdirectory(picture)
  add_subdirectory(host)
endif()
add_subdirectory(robust)
add_subdirectory(package)
add_subdirectory(reference)
if(AFTERGLOW_TOOL)
  add_subdirectory(docs)
  add_subdirectory(tool)
endif()
add_subdirectory(fuzz)
if(AFTERGLOW_EXAMPLES)
  add_subdirectory(examples)
endif()
