# The JSON Schema and the parameter reference, generated from the parameter table, and the order of modules.
add_executable(afterglow_reference main.c parameters.c schema.c)
afterglow_warnings(afterglow_reference)
target_link_libraries(afterglow_reference PRIVATE afterglow::core $<$<BOOL:${UNIX}>:m>)

set(generate ${AFTERGLOW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/generated.py $<TARGET_FILE:afterglow_reference>)
add_custom_target(reference COMMAND ${generate} --write WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DEPENDS afterglow_reference)
afterglow_test_command(reference_is_fresh COMMAND ${generate})
afterglow_test_command(schema_test COMMAND ${AFTERGLOW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/schema_test.py)
afterglow_test_command(modules_point_one_way COMMAND ${AFTERGLOW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/layers.py)
