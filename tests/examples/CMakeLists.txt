# The scripts start X servers of their own, whose pixels they can read.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
afterglow_test_command(examples_in_tree LABELS examples
  COMMAND ${AFTERGLOW_PYTHON} ${here}/engines.py ${PROJECT_BINARY_DIR}/examples)
afterglow_test_command(examples_installed LABELS examples ENVIRONMENT CC=${CMAKE_C_COMPILER}
  COMMAND ${AFTERGLOW_PYTHON} ${here}/engines.py ${CMAKE_CURRENT_BINARY_DIR}/installed --install)
afterglow_test_command(demo LABELS examples COMMAND ${AFTERGLOW_PYTHON} ${here}/demo.py $<TARGET_FILE:afterglow_demo>)
afterglow_test_command(love_declarations LABELS examples
  COMMAND ${AFTERGLOW_PYTHON} ${here}/love_declarations.py ${CMAKE_C_COMPILER})
# They run one at a time, so they start first, while other tests can fill the other cores.
set_tests_properties(examples_in_tree examples_installed demo PROPERTIES RESOURCE_LOCK display COST 100)
