# afterglow.wasm and Emscripten's glue for it, for the npm package. `./dev web` configures this folder with emcmake.
cmake_minimum_required(VERSION 3.21)
project(afterglow_web LANGUAGES C)

add_compile_options(-msimd128 -Oz)
add_subdirectory(../.. afterglow)
set_target_properties(afterglow_core afterglow_gl PROPERTIES POSITION_INDEPENDENT_CODE OFF)

# compile_with(OPTIONS PATTERN...)
function(compile_with options)
  file(GLOB_RECURSE sources ${ARGN})
  set_source_files_properties(${sources} TARGET_DIRECTORY afterglow_core PROPERTIES COMPILE_OPTIONS "${options}")
endfunction()

# The download is kept small, and only what runs for each instance or item is worth the bytes of faster code.
compile_with(-Os ../base/*.c ../sim/*.c ../kinds/*.c ../draw/*.c ../world/*.c ../assets/decoder.c)
# These run only as an effect is loaded, compiled or inspected.
compile_with(-Oz ../kinds/appearance.c ../kinds/basis.c ../kinds/builder.c ../kinds/compile.c ../kinds/family.c
  ../kinds/finish.c ../kinds/flipbook.c ../kinds/follow.c ../kinds/lengths.c ../kinds/motion.c ../kinds/ring.c
  ../kinds/particles/forces.c ../kinds/particles/launch.c ../kinds/particles/surface.c ../world/effects.c
  ../world/inspect.c ../world/program_text.c ../world/versions.c)
compile_with("-O2;-fno-unroll-loops" ../formula/machine.c ../sim/element_update.c ../sim/pool.c ../draw/records.c)
compile_with(-O3 ../formula/kernels_four.c)
compile_with(-DAG_NO_HELP ../effect/params.c)

# What afterglow.d.ts declares is what is exported.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS afterglow.d.ts)
file(READ afterglow.d.ts declarations)
string(REGEX MATCHALL " _[a-z0-9_]+" functions "${declarations}")
list(TRANSFORM functions STRIP)
list(JOIN functions , functions)

add_executable(afterglow_web $<TARGET_OBJECTS:afterglow_gl>)
target_link_libraries(afterglow_web PRIVATE afterglow::core)
set_target_properties(afterglow_web PROPERTIES OUTPUT_NAME afterglow LINKER_LANGUAGE C)
target_link_options(afterglow_web PRIVATE -O2 --no-entry -sEXPORT_ES6 -sENVIRONMENT=web -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
  -sMALLOC=emmalloc -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=2MB -sALLOW_TABLE_GROWTH -sSTACK_SIZE=256KB
  -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sGL_SUPPORT_AUTOMATIC_ENABLE_EXTENSIONS=0 -sGL_TRACK_ERRORS=0
  -sINCOMING_MODULE_JS_API=locateFile -sEXPORTED_FUNCTIONS=${functions}
  -sEXPORTED_RUNTIME_METHODS=GL,HEAPU8,HEAPU16,HEAP32,HEAPU32,HEAPF32,HEAPU64,UTF8ToString,addFunction,wasmTable)

if(AFTERGLOW_CMOCKA_SOURCE)
  add_subdirectory(../../tests/web tests EXCLUDE_FROM_ALL)
endif()
