#include "assets/file.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>

static bool is_slash(char letter) {
    return letter == '/' || letter == '\\';
}

/* The length of what makes a path absolute: "/", "//" or a drive. Files travel, so drives count everywhere. */
static size_t anchor_length(const char *path) {
    if (is_slash(path[0]))
        return is_slash(path[1]) ? 2 : 1;
    int letter = path[0] | 0x20;
    if (letter >= 'a' && letter <= 'z' && path[1] == ':')
        return is_slash(path[2]) ? 3 : 2;
    return 0;
}

const char *ag_path_last_part(const char *path) {
    const char *part = path + strlen(path);
    while (part > path && !is_slash(part[-1]))
        part--;
    return part;
}

/* Drops empty parts, "." and each "folder/..", in place. */
static void tidy(char *path) {
    char *start = path + anchor_length(path), *end = start;
    int folders = 0;
    for (const char *part = start; *part;) {
        size_t length = strcspn(part, "/");
        bool up = length == 2 && part[0] == '.' && part[1] == '.';
        if (up && folders > 0) {
            folders--;
            do
                end--;
            while (end > start && *end != '/');
        } else if (length > 1 || (length == 1 && *part != '.')) {
            folders += !up;
            if (end > start)
                *end++ = '/';
            memmove(end, part, length);
            end += length;
        }
        part += length + (part[length] == '/');
    }
    if (end == path)
        *end++ = '.';
    *end = '\0';
}

bool ag_path_join(char path[AG_MAX_PATH], const char *beside, const char *name, ag_error *error) {
    if (!name || !*name)
        return ag_fail(error, AG_ERROR_FILE, NULL, "the file's name is empty");
    size_t folder = beside && !anchor_length(name) ? (size_t)(ag_path_last_part(beside) - beside) : 0;
    size_t length = strlen(name);
    if (folder + length >= AG_MAX_PATH)
        return ag_fail(error, AG_ERROR_LIMIT, NULL, "the path \"%.60s...\" is longer than the limit of %d bytes", name,
                       AG_MAX_PATH - 1);
    if (folder)
        memcpy(path, beside, folder);
    memcpy(path + folder, name, length + 1);
    for (char *slash = strchr(path, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    tidy(path);
    return true;
}

char *ag_path_make(ag_file_system *files, const char *beside, const char *name, ag_error *error) {
    if (!ag_path_join(files->inner, beside, name, error))
        return NULL;
    char *path = ag_copy_text(files->memory, files->inner);
    if (!path)
        ag_fail_memory(error, name);
    return path;
}

static bool fail_outside(ag_error *error, const char *path) {
    return ag_fail(error, AG_ERROR_FILE, path, "is outside the root folder");
}

static bool fail_system(ag_error *error, const char *path, const char *verb) {
    return ag_fail(error, AG_ERROR_FILE, path, "cannot %s the file: %s", verb, strerror(errno));
}

/* Sets `full`. */
static bool locate(ag_file_system *files, const char *path, ag_error *error) {
    if (!files->root)
        return ag_path_join(files->full, NULL, path, error);
    char *inner = files->inner, *root = files->folder;
    if (!ag_path_join(inner, NULL, path, error))
        return false;
    if (anchor_length(inner) || strcmp(inner, "..") == 0 || strncmp(inner, "../", 3) == 0)
        return fail_outside(error, path);
    snprintf(root, sizeof files->folder, "%s/", files->root);
    return ag_path_join(files->full, root[1] == '/' && !root[2] ? files->root : root, inner, error);
}

/* Whether the file in hand, which exists, is still under the root once links are followed. */
static bool is_inside_root(ag_file_system *files) {
    if (!files->root)
        return true;
    char *root = files->folder, *file = files->inner;
    if (!ag_disk_resolve(files->root, root) || !ag_disk_resolve(files->full, file))
        return false;
    size_t length = strlen(root);
    return strncmp(root, file, length) == 0 && (root[length - 1] == '/' || file[length] == '/' || !file[length]);
}

static bool fail_missing(ag_file_system *files, const char *path, ag_error *error) {
    if (errno != ENOENT)
        return fail_system(error, path, "read");
    if (ag_disk_correct_case(files->full) && is_inside_root(files))
        return ag_fail(error, AG_ERROR_FILE, path, "no such file; the letter case differs from \"%s\"", files->full);
    return ag_fail(error, AG_ERROR_FILE, path, "no such file");
}

/* Finds where a readable file is, and its size. */
static bool measure(ag_file_system *files, const char *path, uint64_t *size, ag_error *error) {
    if (!locate(files, path, error))
        return false;
    if (files->hook.read) {
        int64_t found = files->hook.read(files->hook.user, files->full, NULL, 0);
        *size = (uint64_t)found;
        return found >= 0 || ag_fail(error, AG_ERROR_FILE, path, "no such file in the game's archive");
    }
    ag_disk_status status;
    if (!ag_disk_stat(files->full, &status))
        return fail_missing(files, path, error);
    if (!is_inside_root(files))
        return fail_outside(error, path);
    *size = status.size;
    return status.regular ||
           ag_fail(error, AG_ERROR_FILE, path, "is not a regular file, but a folder, a pipe or a device");
}

static bool fill(ag_file_system *files, const char *path, char *bytes, size_t size, ag_error *error) {
    bool whole;
    if (files->hook.read) {
        whole = files->hook.read(files->hook.user, files->full, bytes, size) == (int64_t)size;
    } else {
        FILE *file = ag_disk_open(files->full);
        if (!file)
            return fail_system(error, path, "read");
        whole = fread(bytes, 1, size, file) == size;
        fclose(file);
    }
    return whole || ag_fail(error, AG_ERROR_FILE, path, "changed or failed while it was being read");
}

char *ag_file_read(ag_file_system *files, const char *path, size_t limit, size_t *size, ag_error *error) {
    uint64_t found = 0;
    if (!measure(files, path, &found, error))
        return NULL;
    if (found > limit) {
        ag_fail(error, AG_ERROR_LIMIT, path, "is larger than the limit of %d MiB", (int)(limit >> 20));
        return NULL;
    }
    *size = (size_t)found;
    char *bytes = ag_alloc(files->memory, *size + 1);
    if (!bytes)
        ag_fail_memory(error, path);
    else if (fill(files, path, bytes, *size, error))
        return bytes;
    ag_free(files->memory, bytes);
    return NULL;
}

bool ag_file_exists(ag_file_system *files, const char *path) {
    uint64_t size;
    return measure(files, path, &size, NULL);
}

uint64_t ag_file_stamp(ag_file_system *files, const char *path) {
    if (!locate(files, path, NULL))
        return 0;
    if (files->hook.read)
        return files->hook.stamp ? files->hook.stamp(files->hook.user, files->full) : 0;
    ag_disk_status status;
    return ag_disk_stat(files->full, &status) ? status.stamp : 0;
}

FILE *ag_file_create(const char *path, ag_error *error) {
    FILE *file = ag_disk_create(path);
    if (!file)
        fail_system(error, path, "write");
    return file;
}

bool ag_file_drop_lines(FILE *file, uint64_t count) {
    long end = fflush(file) == 0 ? ftell(file) : -1;
    for (uint64_t breaks = 0; end > 0 && breaks <= count;) {
        char block[1024];
        long size = AG_MIN(end, (long)sizeof block);
        end -= size;
        if (fseek(file, end, SEEK_SET) != 0 || fread(block, 1, (size_t)size, file) != (size_t)size)
            return false;
        while (size > 0 && (breaks += block[size - 1] == '\n') <= count)
            size--;
        end += size;
    }
    return end >= 0 && fflush(file) == 0 && ag_disk_truncate(file, end) && fseek(file, 0, SEEK_END) == 0;
}
