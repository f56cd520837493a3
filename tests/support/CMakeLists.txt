# The job system stands apart, since the benchmark uses it without cmocka.
add_library(afterglow_test_jobs STATIC jobs.c)
afterglow_warnings(afterglow_test_jobs)
target_include_directories(afterglow_test_jobs PUBLIC ..)
target_link_libraries(afterglow_test_jobs PUBLIC afterglow::core Threads::Threads)

add_library(afterglow_test_support STATIC allocator.c checks.c effects.c match.c play.c scratch.c)
afterglow_warnings(afterglow_test_support)
target_include_directories(afterglow_test_support PUBLIC .)
target_include_directories(afterglow_test_support SYSTEM PUBLIC ${AFTERGLOW_CMOCKA_INCLUDE})
target_link_libraries(afterglow_test_support PUBLIC afterglow_test_jobs ${AFTERGLOW_CMOCKA_LIBRARY} m)
