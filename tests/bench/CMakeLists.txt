find_package(SDL2 CONFIG REQUIRED)
find_library(AFTERGLOW_STB_LIBRARY stb REQUIRED)

add_library(bench_common STATIC bench.c)
afterglow_warnings(bench_common)
target_link_libraries(bench_common PUBLIC SDL2::SDL2 m)

add_library(bench_sdl_stage STATIC sdl_stage.c)
afterglow_warnings(bench_sdl_stage)
target_link_libraries(bench_sdl_stage PRIVATE bench_common afterglow_headers ${AFTERGLOW_STB_LIBRARY})

add_custom_target(bench)

function(bench_program name)
  add_executable(${name} ${name}.c)
  afterglow_warnings(${name})
  target_link_libraries(${name} PRIVATE bench_common ${ARGN})
  add_dependencies(bench ${name})
endfunction()

bench_program(afterglow_bench afterglow::gl afterglow_test_jobs afterglow_test_meshes)
target_sources(afterglow_bench PRIVATE game.c)
bench_program(characters afterglow::gl)
bench_program(sdl_peer bench_sdl_stage)
bench_program(sdl_variety bench_sdl_stage)
bench_program(floor afterglow_test_jobs)
