# Each folder is also a project of its own, which finds an installed Afterglow.
foreach(name first own_glad sdl2 raylib depth demo)
  add_subdirectory(${name})
  get_directory_property(targets DIRECTORY ${name} BUILDSYSTEM_TARGETS)
  list(FILTER targets INCLUDE REGEX ^afterglow_)
  foreach(target IN LISTS targets)
    afterglow_warnings(${target})
  endforeach()
endforeach()
