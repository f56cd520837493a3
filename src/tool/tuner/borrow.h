/* Keeps the paths in an effect's text working when it moves to another folder. */
#pragma once

#include "json_edit.h"

/* `from` and `to` are effect files. The gallery's art is copied beside `to`, never over a file that differs; other
 * files stay where they are. Adds to `made` the path of each new file and folder, with its NUL. */
bool borrow_files(json_text *json, const char *from, const char *to, buffer *made, ag_error *error);

/* Removes what borrow_files made. */
void return_files(const buffer *made);
