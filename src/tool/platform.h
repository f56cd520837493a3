/* All that differs between Linux, macOS and Windows. Paths are UTF-8 everywhere; on Windows, afterglow.manifest makes
 * them so for the arguments, the C library and the system's calls. */
#pragma once

#include "buffer.h"

#include <stdint.h>
#include <stdio.h>
#include <time.h>

#ifdef __APPLE__
#define IS_MACOS true
#define CONTROL_NAME "Cmd"
#else
#define IS_MACOS false
#define CONTROL_NAME "Ctrl"
#endif

typedef struct file_status {
    bool is_file, is_folder, is_read_only;
    unsigned permissions;
    int64_t size;
    time_t written;
    uint64_t device, number; /* together, which file it is */
    uint64_t changed;        /* a time, as fine as the system keeps it */
} file_status;

/* Makes the standard streams pass UTF-8 and line ends as they are. */
void prepare_streams(void);
bool errors_go_to_terminal(void);

/* For each signal that asks a program to end. */
void catch_interruptions(void (*handler)(int));

int process_id(void);
double seconds_now(void);

bool is_slash(char letter);
bool is_absolute(const char *path);

/* These add a whole path, with forward slashes and no links, or nothing if they return false. */
bool add_real_path(const char *path, buffer *out);
bool add_program_path(buffer *out);

/* The folder where the user's programs keep things between runs. */
void add_state_folder(buffer *out);

/* Follows links. If there is no such file, `status` is all zero. */
bool get_status(const char *path, file_status *status);

/* Whether anything has this name, even a link to nothing. */
bool is_taken(const char *path);

/* Adds up to `most` names, each with its NUL, in no order. */
void list_folder(const char *path, int most, buffer *names);

bool make_folder(const char *path, bool is_private);
void remove_folder(const char *path);

/* These set errno when they fail. A new file gets the permissions of `like`, which may be NULL. */
FILE *open_new_file(const char *path, const file_status *like);
bool flush_to_disk(FILE *file);
bool rename_over(const char *from, const char *to);
