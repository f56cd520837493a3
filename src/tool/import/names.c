#include "import/names.h"

#include "files.h"
#include "import/bytes.h"

#include <ctype.h>

#define SLASHES "/\\"
#define LONGEST_NAME 1024
#define LONGEST_STEM 100
#define MOST_FOLDERS_KEPT 3

const char *last_part(const char *name) {
    const char *part = name + strlen(name);
    while (part > name && !strchr(SLASHES, part[-1])) {
        part--;
    }
    return part;
}

const char *extension_of(const char *name) {
    const char *dot = strrchr(last_part(name), '.');
    return dot ? dot : name + strlen(name);
}

/* Goes on from the folder in `path`, a part at a time. */
static bool follow(buffer *path, const char *name) {
    buffer next = {0};
    bool exists = true;
    for (name += strspn(name, SLASHES); exists && *name; name += strspn(name, SLASHES)) {
        size_t length = strcspn(name, SLASHES);
        buffer_set(&next, path->data, path->size);
        buffer_add_bytes(&next, name, length);
        bool is_exact = is_taken(next.data);
        buffer_set(path, next.data, is_exact ? next.size : 0);
        exists = is_exact || add_path_in_any_case(next.data, path);
        name += length;
        buffer_add(path, *name ? "/" : "");
    }
    buffer_free(&next);
    return exists && is_file(path->data);
}

static bool follow_beside(const char *path, const char *name, buffer *found) {
    buffer_set(found, path, (size_t)(file_name(path) - path));
    return follow(found, name);
}

static int count_folders(const char *name) {
    int count = 0;
    for (; *name; name++) {
        count += strchr(SLASHES, *name) != NULL;
    }
    return count;
}

bool find_named_file(const char *path, const char *name, buffer *found) {
    if (strlen(name) > LONGEST_NAME) {
        return false;
    }
    /* Merely looking at \\server\share would call that server. */
    bool is_remote = strspn(name, SLASHES) > 1 || strchr(name, '?');
    buffer_set(found, name, strlen(name));
    if (is_absolute(name) ? !is_remote && is_file(name) : follow_beside(path, name, found)) {
        return true;
    }
    for (const char *rest = strpbrk(name, SLASHES); rest; rest = strpbrk(rest + 1, SLASHES)) {
        if (count_folders(rest + 1) <= MOST_FOLDERS_KEPT && follow_beside(path, rest + 1, found)) {
            return true;
        }
    }
    return false;
}

bool has_named_file(const char *path, const char *name) {
    buffer found = {0};
    bool has = find_named_file(path, name, &found);
    buffer_free(&found);
    return has;
}

/* Windows keeps these for devices, whatever follows a dot. */
static bool is_device(const char *stem) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "com#", "lpt#", "conin$", "conout$"};
    char word[9] = "";
    for (size_t i = 0; i + 1 < sizeof word && !strchr(". ", stem[i]); i++) {
        word[i] = (char)(isdigit((unsigned char)stem[i]) ? '#' : stem[i]);
    }
    for (int i = 0; i < COUNT_OF(devices); i++) {
        if (compare_caseless(word, devices[i]) == 0) {
            return true;
        }
    }
    return false;
}

void add_safe_stem(const char *name, buffer *out) {
    const char *stem = last_part(name);
    size_t length = (size_t)(extension_of(name) - stem), start = out->size;
    buffer_add(out, length == 0 ? "image" : strchr(". -", *stem) || is_device(stem) ? "_" : "");
    add_clean_text(out, stem, length < LONGEST_STEM ? length : LONGEST_STEM);
    for (char *letter = out->data + start; *letter; letter++) {
        *letter = (char)(strchr("<>:\"|?*", *letter) ? '_' : *letter);
    }
}
