#include "platform.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>

#define LONGEST_PATH 4096
#define TICKS_A_SECOND 10000000
#define SECONDS_BEFORE_1970 11644473600

static UINT first_code_page;

static void restore_console(void) {
    SetConsoleOutputCP(first_code_page);
}

void prepare_streams(void) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    first_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);
}

bool errors_go_to_terminal(void) {
    return _isatty(_fileno(stderr));
}

void catch_interruptions(void (*handler)(int)) {
    signal(SIGINT, handler);
    signal(SIGBREAK, handler);
}

int process_id(void) {
    return (int)GetCurrentProcessId();
}

double seconds_now(void) {
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / (double)rate.QuadPart;
}

bool is_slash(char letter) {
    return letter == '/' || letter == '\\';
}

bool is_absolute(const char *path) {
    return is_slash(path[0]) || (path[0] && path[1] == ':');
}

static void add_with_forward_slashes(const char *path, buffer *out) {
    for (; *path; path++) {
        buffer_add_bytes(out, is_slash(*path) ? "/" : path, 1);
    }
}

/* A handle that can only answer questions, so that it stands in no other program's way. */
static HANDLE open_for_status(const char *path) {
    return CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

bool add_real_path(const char *path, buffer *out) {
    HANDLE handle = open_for_status(path);
    if (handle == INVALID_HANDLE_VALUE) {
        return false;
    }
    char real[LONGEST_PATH];
    DWORD length = GetFinalPathNameByHandleA(handle, real, sizeof real, FILE_NAME_NORMALIZED);
    CloseHandle(handle);
    if (length == 0 || length >= sizeof real) {
        return false;
    }
    /* It comes as \\?\C:\folder or \\?\UNC\server\folder. */
    bool is_remote = strncmp(real + 4, "UNC\\", 4) == 0;
    buffer_add(out, is_remote ? "//" : "");
    add_with_forward_slashes(real + (is_remote ? 8 : 4), out);
    return true;
}

bool add_program_path(buffer *out) {
    char path[LONGEST_PATH];
    return GetModuleFileNameA(NULL, path, sizeof path) > 0 && add_real_path(path, out);
}

void add_state_folder(buffer *out) {
    const char *folder = getenv("LOCALAPPDATA");
    add_with_forward_slashes(folder ? folder : ".", out);
}

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

bool get_status(const char *path, file_status *status) {
    *status = (file_status){0};
    HANDLE handle = open_for_status(path);
    if (handle == INVALID_HANDLE_VALUE) {
        return false;
    }
    BY_HANDLE_FILE_INFORMATION found;
    if (GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, &found)) {
        status->is_folder = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
        status->is_file = !status->is_folder;
        status->is_read_only = found.dwFileAttributes & FILE_ATTRIBUTE_READONLY;
        status->size = (int64_t)join_halves(found.nFileSizeHigh, found.nFileSizeLow);
        status->device = found.dwVolumeSerialNumber;
        status->number = join_halves(found.nFileIndexHigh, found.nFileIndexLow);
        status->changed = join_halves(found.ftLastWriteTime.dwHighDateTime, found.ftLastWriteTime.dwLowDateTime);
        status->written = (time_t)(status->changed / TICKS_A_SECOND) - SECONDS_BEFORE_1970;
    }
    CloseHandle(handle);
    return true;
}

bool is_taken(const char *path) {
    return GetFileAttributesA(path) != INVALID_FILE_ATTRIBUTES;
}

/* The narrow calls have too little room for a long name in UTF-8. */
void list_folder(const char *path, int most, buffer *names) {
    buffer pattern = {0};
    wchar_t wide[LONGEST_PATH];
    WIN32_FIND_DATAW entry;
    buffer_format(&pattern, "%s/*", path);
    HANDLE search = MultiByteToWideChar(CP_UTF8, 0, pattern.data, -1, wide, COUNT_OF(wide))
                        ? FindFirstFileW(wide, &entry)
                        : INVALID_HANDLE_VALUE;
    buffer_free(&pattern);
    if (search == INVALID_HANDLE_VALUE) {
        return;
    }
    do {
        char name[3 * MAX_PATH];
        int size = WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL);
        buffer_add_bytes(names, name, (size_t)size);
    } while (--most > 0 && FindNextFileW(search, &entry));
    FindClose(search);
}

/* Folders and files take their permissions from the folder that they are in. */
bool make_folder(const char *path, bool is_private) {
    (void)is_private;
    return CreateDirectoryA(path, NULL);
}

void remove_folder(const char *path) {
    RemoveDirectoryA(path);
}

FILE *open_new_file(const char *path, const file_status *like) {
    (void)like;
    int descriptor = _open(path, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    return descriptor < 0 ? NULL : _fdopen(descriptor, "wb");
}

bool flush_to_disk(FILE *file) {
    return fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

/* Windows refuses while another program has either file open, as a game that reloads it does for a moment. */
bool rename_over(const char *from, const char *to) {
    for (int tries = 0; tries < 25; tries++) {
        if (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
            return true;
        }
        Sleep(10);
    }
    errno = EACCES;
    return false;
}

#else

#include <dirent.h>
#include <limits.h>
#include <unistd.h>

#ifdef __APPLE__

#include <mach-o/dyld.h>

#define st_ctim st_ctimespec
#define STATE_IN_HOME "Library/Application Support"

bool add_program_path(buffer *out) {
    char path[PATH_MAX];
    uint32_t size = sizeof path;
    return _NSGetExecutablePath(path, &size) == 0 && add_real_path(path, out);
}

#else

#include <sys/auxv.h>

#define STATE_IN_HOME ".local/state"

/* The path that the program was started by. It may be relative, but the tool never changes its folder. */
bool add_program_path(buffer *out) {
    return add_real_path((const char *)getauxval(AT_EXECFN), out); // NOLINT(performance-no-int-to-ptr)
}

#endif

void prepare_streams(void) {
}

bool errors_go_to_terminal(void) {
    return isatty(STDERR_FILENO);
}

void catch_interruptions(void (*handler)(int)) {
    signal(SIGINT, handler);
    signal(SIGTERM, handler);
    signal(SIGHUP, handler);
}

int process_id(void) {
    return getpid();
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool is_slash(char letter) {
    return letter == '/';
}

bool is_absolute(const char *path) {
    return path[0] == '/';
}

bool add_real_path(const char *path, buffer *out) {
    char real[PATH_MAX];
    bool found = realpath(path, real) != NULL;
    buffer_add(out, found ? real : "");
    return found;
}

void add_state_folder(buffer *out) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && is_absolute(state)) {
        buffer_add(out, state);
    } else {
        buffer_format(out, "%s/" STATE_IN_HOME, home ? home : "");
    }
}

bool get_status(const char *path, file_status *status) {
    *status = (file_status){0};
    struct stat found;
    if (stat(path, &found) != 0) {
        return false;
    }
    status->is_file = S_ISREG(found.st_mode);
    status->is_folder = S_ISDIR(found.st_mode);
    status->is_read_only = !(found.st_mode & 0222) || access(path, W_OK) != 0;
    status->permissions = found.st_mode & 07777;
    status->size = found.st_size;
    status->written = found.st_mtime;
    status->device = (uint64_t)found.st_dev;
    status->number = found.st_ino;
    status->changed = (uint64_t)found.st_ctim.tv_sec * 1000000000u + (uint64_t)found.st_ctim.tv_nsec;
    return true;
}

bool is_taken(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

void list_folder(const char *path, int most, buffer *names) {
    DIR *folder = opendir(path);
    if (!folder) {
        return;
    }
    for (const struct dirent *entry = NULL; most > 0 && (entry = readdir(folder)) != NULL; most--) {
        buffer_add_bytes(names, entry->d_name, strlen(entry->d_name) + 1);
    }
    closedir(folder);
}

bool make_folder(const char *path, bool is_private) {
    return mkdir(path, is_private ? 0700 : 0777) == 0;
}

void remove_folder(const char *path) {
    rmdir(path);
}

FILE *open_new_file(const char *path, const file_status *like) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, like ? 0600 : 0666);
    if (descriptor >= 0 && like) {
        fchmod(descriptor, (mode_t)like->permissions); /* some file systems have no permissions to keep */
    }
    return descriptor < 0 ? NULL : fdopen(descriptor, "wb");
}

bool flush_to_disk(FILE *file) {
    return fflush(file) == 0 && fsync(fileno(file)) == 0;
}

bool rename_over(const char *from, const char *to) {
    return rename(from, to) == 0;
}

#endif
