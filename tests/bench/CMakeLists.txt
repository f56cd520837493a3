find_package(SDL2 CONFIG REQUIRED)
find_library(AFTERGLOW_STB_LIBRARY stb REQUIRED)

add_library(bench_common STATIC bench.c)
afterglow_warnings(bench_common)
target_link_libraries(bench_common PUBLIC SDL2::SDL2 m)

add_custom_target(bench)

function(bench_program name)
  add_executable(${name} ${name}.c)
  afterglow_warnings(${name})
  target_link_libraries(${name} PRIVATE bench_common ${ARGN})
  add_dependencies(bench ${name})
endfunction()

bench_program(afterglow_bench afterglow::gl afterglow_test_jobs)
bench_program(sdl_peer afterglow_headers ${AFTERGLOW_STB_LIBRARY})
bench_program(floor afterglow_test_jobs)
