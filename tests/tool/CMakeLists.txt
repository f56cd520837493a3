set(tool ${PROJECT_SOURCE_DIR}/src/tool)
afterglow_test(test_tool_text SOURCES test_text.c
  ${tool}/buffer.c ${tool}/effect_text.c ${tool}/files.c ${tool}/platform.c ${tool}/json_edit.c ${tool}/kinds.c ${tool}/tuner/edits.c
  ${tool}/tuner/family.c)
afterglow_test(test_tool_paste SOURCES test_paste.c
  ${tool}/buffer.c ${tool}/effect_text.c ${tool}/files.c ${tool}/platform.c ${tool}/json_edit.c ${tool}/kinds.c ${tool}/tuner/borrow.c
  ${tool}/tuner/edits.c ${tool}/tuner/family.c ${tool}/tuner/paste.c ${tool}/tuner/reading.c ${tool}/tuner/units.c)
if(TARGET afterglow::meshes)
  target_link_libraries(test_tool_paste PRIVATE afterglow::meshes)
endif()
afterglow_test(test_tool_document SOURCES test_document.c
  ${tool}/buffer.c ${tool}/files.c ${tool}/platform.c ${tool}/json_edit.c ${tool}/tuner/document.c)
afterglow_test(test_tool_idle_keys SOURCES test_idle_keys.c
  ${tool}/buffer.c ${tool}/commands/idle_keys.c ${tool}/commands/written.c ${tool}/json_edit.c ${tool}/kinds.c)
foreach(test test_tool_text test_tool_paste test_tool_document test_tool_idle_keys)
  target_include_directories(${test} PRIVATE ${tool})
  target_compile_definitions(${test} PRIVATE $<TARGET_PROPERTY:afterglow_tool,COMPILE_DEFINITIONS>)
endforeach()

afterglow_test_command(tool_commands COMMAND ${AFTERGLOW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_commands.py
  ENVIRONMENT AFTERGLOW=$<TARGET_FILE:afterglow_tool>)
afterglow_test_command(tool_stage COMMAND ${AFTERGLOW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_stage.py
  ENVIRONMENT AFTERGLOW=$<TARGET_FILE:afterglow_tool>)
file(GLOB scripts CONFIGURE_DEPENDS test_tuner*.py)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE test_ tool_ name ${name})
  afterglow_test_command(${name} COMMAND ${AFTERGLOW_PYTHON} ${script} WINDOW
    ENVIRONMENT AFTERGLOW=$<TARGET_FILE:afterglow_tool>)
endforeach()
