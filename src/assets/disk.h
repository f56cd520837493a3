/* The operating system's files, by UTF-8 paths. Failures leave their cause in errno. */
#pragma once

#include "base/memory.h"

#include <stdio.h>

#define AG_MAX_PATH 4096

typedef struct ag_disk_status {
    bool regular; /* not a folder, a pipe or a device */
    uint64_t size, stamp;
} ag_disk_status;

bool ag_disk_stat(const char *path, ag_disk_status *status);

/* The absolute path with every link followed, and with forward slashes. */
bool ag_disk_resolve(const char *path, char resolved[AG_MAX_PATH]);

/* Never waits, even for a pipe. */
FILE *ag_disk_open(const char *path);
FILE *ag_disk_create(const char *path);

/* Cuts a flushed file short. */
bool ag_disk_truncate(FILE *file, long size);

/* Respells a missing file's path to one that exists and differs only in letter case, if there is one. */
bool ag_disk_correct_case(char path[AG_MAX_PATH]);
