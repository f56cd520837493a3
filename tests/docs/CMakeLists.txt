afterglow_test_command(doc_snippets
  COMMAND ${AFTERGLOW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/snippets.py ${CMAKE_C_COMPILER} $<TARGET_FILE:afterglow_tool>)
