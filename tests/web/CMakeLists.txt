# The pinned hashes, on the very library that the package holds. Node runs it, in the repository's root.
set(cmocka ${AFTERGLOW_CMOCKA_SOURCE})
file(GLOB support ../support/*.c)
add_executable(determinism_test ../unit/determinism_test.c ${support} ${cmocka}/src/cmocka.c)
target_include_directories(determinism_test PRIVATE .. ../support ${cmocka}/include)
target_compile_definitions(determinism_test PRIVATE HAVE_SIGNAL_H HAVE_INTTYPES_H HAVE_STRINGS_H _UINTPTR_T_DEFINED)
target_link_libraries(determinism_test PRIVATE afterglow::core)
target_link_options(determinism_test PRIVATE -O1 -sNODERAWFS -sEXIT_RUNTIME -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)
