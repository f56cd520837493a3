#ifndef _WIN32
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE
#endif

#include "assets/disk.h"

#include "base/compiler.h"

#include <errno.h>
#include <string.h>

static uint64_t stamp_of(const uint64_t *facts, int count) {
    uint64_t stamp = 1;
    for (int i = 0; i < count; i++) {
        stamp = (stamp ^ facts[i]) * 0x9e3779b97f4a7c15u;
        stamp ^= stamp >> 32;
    }
    return stamp;
}

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>

static bool widen(const char *path, wchar_t wide[AG_MAX_PATH]) {
    errno = EILSEQ;
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, AG_MAX_PATH) > 0;
}

/* A handle that can only answer questions, so that it stands in no editor's way. */
static AG_NEVER_INLINE HANDLE open_for_status(const char *path) {
    wchar_t wide[AG_MAX_PATH];
    if (!widen(path, wide))
        return INVALID_HANDLE_VALUE;
    HANDLE handle = CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS, NULL);
    errno = GetLastError() == ERROR_ACCESS_DENIED ? EACCES : ENOENT;
    return handle;
}

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

bool ag_disk_stat(const char *path, ag_disk_status *status) {
    HANDLE handle = open_for_status(path);
    if (handle == INVALID_HANDLE_VALUE)
        return false;
    BY_HANDLE_FILE_INFORMATION found = {0};
    status->regular = GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, &found) &&
                      !(found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
    CloseHandle(handle);
    status->size = join_halves(found.nFileSizeHigh, found.nFileSizeLow);
    uint64_t facts[] = {status->size, join_halves(found.nFileIndexHigh, found.nFileIndexLow),
                        join_halves(found.ftLastWriteTime.dwHighDateTime, found.ftLastWriteTime.dwLowDateTime)};
    status->stamp = stamp_of(facts, AG_COUNT_OF(facts));
    return true;
}

/* Closes the handle. Apart, so that only one wide path is on the stack at a time. */
static AG_NEVER_INLINE bool take_path(HANDLE handle, char resolved[AG_MAX_PATH]) {
    wchar_t wide[AG_MAX_PATH];
    DWORD length = GetFinalPathNameByHandleW(handle, wide, AG_MAX_PATH, FILE_NAME_NORMALIZED);
    CloseHandle(handle);
    errno = EINVAL;
    if (length == 0 || length >= AG_MAX_PATH ||
        !WideCharToMultiByte(CP_UTF8, 0, wide, -1, resolved, AG_MAX_PATH, NULL, NULL))
        return false;
    for (char *slash = strchr(resolved, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    return true;
}

bool ag_disk_resolve(const char *path, char resolved[AG_MAX_PATH]) {
    HANDLE handle = open_for_status(path);
    return handle != INVALID_HANDLE_VALUE && take_path(handle, resolved);
}

FILE *ag_disk_open(const char *path) {
    wchar_t wide[AG_MAX_PATH];
    return widen(path, wide) ? _wfopen(wide, L"rb") : NULL;
}

FILE *ag_disk_create(const char *path) {
    wchar_t wide[AG_MAX_PATH];
    return widen(path, wide) ? _wfopen(wide, L"w+b") : NULL;
}

bool ag_disk_truncate(FILE *file, long size) {
    return _chsize(_fileno(file), size) == 0;
}

/* Windows has already ignored the case. */
bool ag_disk_correct_case(char path[AG_MAX_PATH]) {
    (void)path;
    return false;
}

#else

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

bool ag_disk_stat(const char *path, ag_disk_status *status) {
    struct stat found;
    if (stat(path, &found) != 0)
        return false;
    /* The inode shows a save by rename, and the change time a copy that kept the old date. */
    uint64_t facts[] = {(uint64_t)found.st_size,        (uint64_t)found.st_ino,
                        (uint64_t)found.st_mtim.tv_sec, (uint64_t)found.st_mtim.tv_nsec,
                        (uint64_t)found.st_ctim.tv_sec, (uint64_t)found.st_ctim.tv_nsec};
    *status = (ag_disk_status){S_ISREG(found.st_mode), facts[0], stamp_of(facts, AG_COUNT_OF(facts))};
    return true;
}

bool ag_disk_resolve(const char *path, char resolved[AG_MAX_PATH]) {
    return realpath(path, resolved) != NULL;
}

FILE *ag_disk_open(const char *path) {
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    FILE *file = fdopen(descriptor, "rb");
    if (!file)
        close(descriptor);
    return file;
}

FILE *ag_disk_create(const char *path) {
    return fopen(path, "w+b");
}

bool ag_disk_truncate(FILE *file, long size) {
    return ftruncate(fileno(file), (off_t)size) == 0;
}

/* Respells `part`, the end of `path`, as its folder does. */
static bool correct_part(const char *path, char *part) {
    char first = *part;
    *part = '\0';
    DIR *folder = opendir(part == path ? "." : path);
    *part = first;
    if (!folder)
        return false;
    const struct dirent *entry = readdir(folder);
    while (entry && strcasecmp(entry->d_name, part) != 0)
        entry = readdir(folder);
    if (entry)
        memcpy(part, entry->d_name, strlen(part) + 1);
    closedir(folder);
    return entry != NULL;
}

bool ag_disk_correct_case(char path[AG_MAX_PATH]) {
    for (char *part = path + (*path == '/');;) {
        char *slash = strchr(part, '/');
        if (slash)
            *slash = '\0';
        bool found = access(path, F_OK) == 0 || correct_part(path, part);
        if (slash)
            *slash = '/';
        if (!found || !slash)
            return found && access(path, F_OK) == 0;
        part = slash + 1;
    }
}

#endif
