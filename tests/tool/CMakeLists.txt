set(tool ${PROJECT_SOURCE_DIR}/src/tool)
afterglow_test(test_tool_text LIBRARIES afterglow_import SOURCES test_text.c
  ${tool}/effect_text.c ${tool}/tuner/edits.c ${tool}/tuner/family.c)
afterglow_test(test_tool_paste LIBRARIES afterglow_import SOURCES test_paste.c
  ${tool}/effect_text.c ${tool}/tuner/borrow.c ${tool}/tuner/edits.c ${tool}/tuner/family.c ${tool}/tuner/paste.c
  ${tool}/tuner/reading.c ${tool}/tuner/units.c)
afterglow_test(test_tool_document LIBRARIES afterglow_import SOURCES test_document.c ${tool}/tuner/document.c)
afterglow_test(test_tool_idle_keys LIBRARIES afterglow_import SOURCES test_idle_keys.c
  ${tool}/commands/idle_keys.c ${tool}/commands/written.c ${tool}/effect_text.c)
afterglow_test(test_tool_import_parts LIBRARIES afterglow_import SOURCES test_import_parts.c)

afterglow_test_command(tool_import COMMAND ${AFTERGLOW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_import.py
  ENVIRONMENT AFTERGLOW=$<TARGET_FILE:afterglow_tool>)
foreach(name designer atlases effekseer effekseer_look effekseer_layers effekseer_files)
  afterglow_test_command(tool_import_${name} COMMAND ${AFTERGLOW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_import_${name}.py
    ENVIRONMENT AFTERGLOW=$<TARGET_FILE:afterglow_tool>)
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
