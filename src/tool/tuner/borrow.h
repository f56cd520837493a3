/* Keeps the paths in an effect's text working when it moves to another folder. */
#pragma once

#include "json_edit.h"
#include "new_files.h"

/* `from` and `to` are effect files. The gallery's art is copied beside `to`, never over a file that differs; other
 * files stay where they are. */
bool borrow_files(json_text *json, const char *from, const char *to, new_files *made, ag_error *error);

/* The same, but what is copied is the files in the folder of `from`. */
bool take_files_along(json_text *json, const char *from, const char *to, new_files *made, ag_error *error);
