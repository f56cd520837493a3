# Bad files, failing allocations, other locales and threads.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
add_custom_command(OUTPUT ${locales}/de_DE/LC_NUMERIC
  COMMAND ${CMAKE_COMMAND} -E make_directory ${locales}
  COMMAND localedef --inputfile=de_DE --charmap=ISO-8859-1 ${locales}/de_DE)

afterglow_test(limits_test SOURCES limits_test.c)
afterglow_test(cut_files_test SOURCES cut_files_test.c scene.c)
afterglow_test(allocation_test SOURCES allocation_test.c scene.c)
afterglow_test(two_worlds_test SOURCES two_worlds_test.c scene.c LIBRARIES Threads::Threads LABELS threads)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  afterglow_test(locale_test SOURCES locale_test.c scene.c ${locales}/de_DE/LC_NUMERIC ENVIRONMENT LOCPATH=${locales})
  # Binding a symbol at its first use would take stack of its own.
  afterglow_test(stack_test SOURCES stack_test.c ENVIRONMENT LD_BIND_NOW=1)
endif()
