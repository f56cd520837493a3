#define _XOPEN_SOURCE 700
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static test_path folder;

#ifdef _WIN32
#include <sys/utime.h>
#include <windows.h>

#include <shellapi.h>

typedef struct wide_path {
    wchar_t text[sizeof(test_path) + 1];
} wide_path;

static wide_path widen(const char *path) {
    wide_path wide = {0};
    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide.text, sizeof(test_path));
    return wide;
}

static FILE *open_file(const char *path, const char *mode) {
    return _wfopen(widen(path).text, widen(mode).text);
}

static bool make_folder(const char *path) {
    return CreateDirectoryW(widen(path).text, NULL);
}

static bool set_time(const char *path, time_t when) {
    return _wutime(widen(path).text, &(struct _utimbuf){when, when}) == 0;
}

static bool remove_file(const char *path) {
    return DeleteFileW(widen(path).text);
}

static bool rename_file(const char *from, const char *to) {
    return MoveFileExW(widen(from).text, widen(to).text, MOVEFILE_REPLACE_EXISTING);
}

static bool make_scratch(void) {
    wide_path wide;
    DWORD length = GetTempPathW(MAX_PATH, wide.text);
    swprintf(wide.text + length, MAX_PATH, L"afterglow-%lu-%lu", GetCurrentProcessId(), GetTickCount());
    WideCharToMultiByte(CP_UTF8, 0, wide.text, -1, folder.text, sizeof folder.text, NULL, NULL);
    return make_folder(folder.text);
}

static void remove_scratch(void) {
    wide_path wide = widen(folder.text);
    SHFileOperationW(&(SHFILEOPSTRUCTW){.wFunc = FO_DELETE, .pFrom = wide.text, .fFlags = FOF_NO_UI});
}
#else
#include <ftw.h>
#include <sys/stat.h>
#include <utime.h>

static FILE *open_file(const char *path, const char *mode) {
    return fopen(path, mode);
}

static bool make_folder(const char *path) {
    return mkdir(path, 0700) == 0;
}

static bool set_time(const char *path, time_t when) {
    return utime(path, &(struct utimbuf){when, when}) == 0;
}

static bool remove_file(const char *path) {
    return remove(path) == 0;
}

static bool rename_file(const char *from, const char *to) {
    return rename(from, to) == 0;
}

static bool make_scratch(void) {
    const char *temporary = getenv("TMPDIR");
    snprintf(folder.text, sizeof folder.text, "%s/afterglow-XXXXXX", temporary ? temporary : "/tmp");
    return mkdtemp(folder.text) != NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch(void) {
    nftw(folder.text, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
#endif

test_path test_scratch(const char *name) {
    if (!folder.text[0]) {
        assert_true(make_scratch());
        atexit(remove_scratch);
    }
    test_path path;
    int length = snprintf(path.text, sizeof path.text, "%s%s%s", folder.text, name[0] ? "/" : "", name);
    assert_in_range(length, 1, sizeof path.text - 1);
    return path;
}

test_path test_write(const char *name, const void *bytes, size_t size) {
    static time_t clock = 1000000000;
    test_path path = test_scratch(name);
    for (char *slash = path.text + strlen(folder.text); (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = 0;
        make_folder(path.text);
        *slash = '/';
    }
    FILE *file = open_file(path.text, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    assert_true(set_time(path.text, clock += 2));
    return path;
}

char *test_json(const char *text) {
    char *json = strdup(text);
    assert_non_null(json);
    for (char *quote = json; (quote = strchr(quote, '\'')) != NULL;)
        *quote = '"';
    return json;
}

test_path test_write_json(const char *name, const char *text) {
    char *json = test_json(text);
    test_path path = test_write(name, json, strlen(json));
    free(json);
    return path;
}

void test_remove(const char *name) {
    assert_true(remove_file(test_scratch(name).text));
}

void test_rename(const char *from, const char *to) {
    assert_true(rename_file(test_scratch(from).text, test_scratch(to).text));
}

char *test_read(const char *path, size_t *size) {
    FILE *file = open_file(path, "rb");
    if (!file)
        fail_msg("cannot read %s", path);
    fseek(file, 0, SEEK_END);
    size_t length = (size_t)ftell(file);
    rewind(file);
    char *bytes = calloc(length + 1, 1);
    assert_non_null(bytes);
    assert_int_equal(fread(bytes, 1, length, file), length);
    fclose(file);
    if (size)
        *size = length;
    return bytes;
}
