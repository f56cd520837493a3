# afterglow::core: everything that needs no GL.

set(patterns base formula assets effect sim kinds draw world)
list(TRANSFORM patterns REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
add_library(afterglow_core ${sources})
afterglow_library(afterglow_core DESCRIPTION "${PROJECT_DESCRIPTION}")
target_link_libraries(afterglow_core PRIVATE afterglow::cjson $<BUILD_INTERFACE:afterglow_headers> $<$<BOOL:${UNIX}>:m>)

# The same inputs must give the same bytes everywhere, even when the game's own flags ask for fast math.
if(MSVC)
  target_compile_options(afterglow_core PRIVATE /fp:precise /FI${PROJECT_SOURCE_DIR}/src/base/compiler.h
    $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
else()
  target_compile_options(afterglow_core PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno)
endif()

# Asks the compiler, because CMAKE_SYSTEM_PROCESSOR is the host's under Visual Studio and Xcode.
if(APPLE)
  set(avx2 "-Xarch_x86_64;-mavx2;-Wno-unused-command-line-argument")
  set(avx512 "-Xarch_x86_64;-mavx512dq;-Wno-unused-command-line-argument")
elseif(MSVC AND CMAKE_C_COMPILER_ARCHITECTURE_ID STREQUAL x64)
  set(avx2 /arch:AVX2)
  set(avx512 /arch:AVX512)
else()
  include(CheckSymbolExists)
  check_symbol_exists(__x86_64__ "" AFTERGLOW_X86_64)
  set(avx2 $<$<BOOL:${AFTERGLOW_X86_64}>:-mavx2>)
  set(avx512 $<$<BOOL:${AFTERGLOW_X86_64}>:-mavx512dq>)
endif()
# On Windows, gcc spills wide vectors to a stack that it has not aligned for them (its bug 54412).
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  include(CheckCCompilerFlag)
  check_c_compiler_flag(-Wa,-muse-unaligned-vector-move AFTERGLOW_UNALIGNED_MOVES)
  target_compile_options(afterglow_core PRIVATE $<$<BOOL:${AFTERGLOW_UNALIGNED_MOVES}>:-Wa$<COMMA>-muse-unaligned-vector-move>)
endif()
foreach(lanes avx2 avx512)
  set_source_files_properties(${PROJECT_SOURCE_DIR}/src/formula/kernels_${lanes}.c PROPERTIES COMPILE_OPTIONS "${${lanes}}")
endforeach()
