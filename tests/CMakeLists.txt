add_subdirectory(support)

# Unit tests reach internal names, which a shared library hides.
if(NOT BUILD_SHARED_LIBS)
  add_subdirectory(unit)
endif()

# The rest need the host's GL and programs.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

if(AFTERGLOW_GL)
  add_subdirectory(bench)
  add_subdirectory(picture)
  add_subdirectory(host)
endif()
add_subdirectory(package)
add_subdirectory(reference)
if(AFTERGLOW_TOOL)
  add_subdirectory(docs)
  add_subdirectory(tool)
endif()
add_subdirectory(robust)
add_subdirectory(fuzz)
if(AFTERGLOW_EXAMPLES)
  add_subdirectory(examples)
endif()
