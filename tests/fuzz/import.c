/* The input is a file to import, and whatever follows FILE_MARK in it is each file that it names. Two more forms reach
 * what is otherwise compressed or named: "EDIT" with a packed tree, and "MODEL" with an .efkmodel. */
#include "import/import.h"
#include "fuzz.h"
#include "import/bytes.h"
#include "import/effekseer/model.h"

#include <stdlib.h>
#include <zlib.h>

#define FILE_MARK "\n--file--\n"

static buffer named_file;

static void serve_file(const char *name, buffer *content) {
    (void)name;
    buffer_set(content, named_file.data, named_file.size);
}

static void split(const uint8_t *data, size_t size, buffer *input) {
    static const char grey_tga[18 + 64 * 64] = {[2] = 3, [12] = 64, [14] = 64, [16] = 8};
    buffer_set(input, (const char *)data, size);
    buffer_set(&named_file, grey_tga, sizeof grey_tga);
    const char *mark = strstr(input->data, FILE_MARK);
    if (mark) {
        size_t at = (size_t)(mark - input->data), rest = at + strlen(FILE_MARK);
        buffer_set(&named_file, input->data + rest, size - rest);
        buffer_splice(input, at, size, "", 0);
    }
}

static void wrap_in_efkefc(buffer *input) {
    uLongf size = compressBound(input->size);
    Bytef *chunk = zeroed(size, 1);
    REQUIRE(compress2(chunk, &size, (const Bytef *)input->data + 4, input->size - 4, Z_NO_COMPRESSION) == Z_OK);
    buffer_set(input, "EFKE\0\0\0\0EDIT", 12);
    buffer_add_bytes(input, (uint8_t[4]){(uint8_t)size, (uint8_t)(size >> 8), (uint8_t)(size >> 16)}, 4);
    buffer_add_bytes(input, chunk, size);
    free(chunk);
}

static void import_model(import_job *job, const buffer *input) {
    buffer_set(&named_file, input->data + 5, input->size - 5);
    const char *name = import_effekseer_model(job, "node", "a.fbx", false);
    REQUIRE(name ? job->file_count == 1 : job->notes.count == 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ag_error error = {0};
    import_job job = {.path = "input", .out = "no such folder/out.json", .error = &error, .serve_file = serve_file};
    buffer input = {0};
    split(data, size, &input);
    if (starts_with(&input, "EDIT")) {
        wrap_in_efkefc(&input);
    }
    if (starts_with(&input, "MODEL")) {
        import_model(&job, &input);
    } else if (!import_content(&job, &input)) {
        fuzz_check_error(&error);
    }
    for (int i = 0; i < job.file_count; i++) {
        const char *name = job.files[i].name.data;
        REQUIRE(name[0] != '.' && !strpbrk(name, "/\\:"));
    }
    job_free(&job);
    buffer_free(&input);
    buffer_free(&named_file);
    return 0;
}
