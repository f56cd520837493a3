#include "import/job.h"

#include "files.h"
#include "import/bytes.h"
#include "import/image.h"
#include "import/names.h"
#include "new_files.h"

#include <stdarg.h>
#include <stdlib.h>

#define MAX_FILES 1024
#define MAX_FILE_BYTES ((size_t)256 << 20)
#define MAX_TOTAL_BYTES ((size_t)1 << 30)
#define LONGEST_WHERE 300

/* Makes room for one more item, which is zero. The room doubles whenever the count reaches a power of two. */
static void *grow(void *items, int count, size_t size) {
    char *grown = count & (count - 1) ? items : resize(items, count ? 2 * (size_t)count : 1, size);
    memset(grown + (size_t)count * size, 0, size);
    return grown;
}

/* ---- Notes ---- */

static void add_where(const char *where, buffer *out) {
    const char *end = where ? memchr(where, '\0', LONGEST_WHERE) : NULL;
    add_clean_text(out, where, !where ? 0 : end ? (size_t)(end - where) : LONGEST_WHERE);
}

/* Notes are joined as the clauses of one sentence. */
static void add_clause(buffer *out, const char *separator, const char *text) {
    buffer_add(out, out->size > 0 ? separator : "");
    buffer_add(out, text);
}

void job_note(import_job *job, const char *where, const char *format, ...) {
    char words[1000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    buffer place = {0}, text = {0}, line = {0};
    add_where(where, &place);
    add_clean_text(&text, words, strlen(words));
    buffer_add(&line, place.data);
    add_clause(&line, ": ", text.data);
    if (table_add(&job->notes, line.data)) {
        if (table_add(&job->wheres, place.data)) {
            job->waiting = grow(job->waiting, job->wheres.count - 1, sizeof *job->waiting);
        }
        add_clause(&job->waiting[table_find(&job->wheres, place.data)], "; ", text.data);
    }
    buffer_free(&place);
    buffer_free(&text);
    buffer_free(&line);
}

void job_add_comment(import_job *job, const char *where, buffer *out) {
    buffer place = {0};
    add_where(where, &place);
    int index = table_find(&job->wheres, place.data);
    if (index >= 0 && job->waiting[index].size > 0) {
        buffer_add(out, ", \"comment\": ");
        buffer_add_string(out, job->waiting[index].data);
        buffer_free(&job->waiting[index]);
    }
    buffer_free(&place);
}

void job_add_other_notes(const import_job *job, buffer *out) {
    for (int i = 0; i < job->wheres.count; i++) {
        const char *where = job->wheres.strings[i];
        if (job->waiting[i].size > 0) {
            add_clause(out, out->size > 0 && out->data[out->size - 1] == '.' ? " " : "; ", where);
            buffer_format(out, "%s%s", *where ? ": " : "", job->waiting[i].data);
        }
    }
}

/* ---- Files ---- */

/* Once it is false, it stays so. */
static bool is_within_limits(import_job *job) {
    if (!job->is_past_limit && (job->files_sought > MAX_FILES || job->file_count > MAX_FILES)) {
        job->is_past_limit = !fail(job->error, job->path, "it has more than the limit of %d files", MAX_FILES);
    }
    if (!job->is_past_limit && (job->bytes_read > MAX_TOTAL_BYTES || job->bytes_kept > MAX_TOTAL_BYTES)) {
        job->is_past_limit = !fail(job->error, job->path, "its files are together larger than the limit of %zu MiB",
                                   MAX_TOTAL_BYTES >> 20);
    }
    return !job->is_past_limit;
}

job_outcome *job_recall(import_job *job, const char *key) {
    if (table_add(&job->sought, key)) {
        job->outcomes = grow(job->outcomes, job->sought.count - 1, sizeof *job->outcomes);
    }
    return &job->outcomes[table_find(&job->sought, key)];
}

bool job_fetch(import_job *job, const char *name, buffer *content, buffer *remark) {
    buffer path = {0};
    file_status status;
    ag_error error;
    job->files_sought++;
    if (job->serve_file && is_within_limits(job)) {
        job->serve_file(name, content);
    } else if (!is_within_limits(job) || !find_named_file(job->path, name, &path) || !get_status(path.data, &status)) {
        buffer_add(remark, "is missing");
    } else if ((uint64_t)status.size > MAX_FILE_BYTES) {
        buffer_format(remark, "is larger than the limit of %zu MiB", MAX_FILE_BYTES >> 20);
    } else if (!file_read(path.data, MAX_FILE_BYTES, content, &error)) {
        buffer_format(remark, "cannot be read%s", strrchr(error.text, ':'));
    } else {
        job->bytes_read += content->size;
        buffer_add_bytes(&job->paths_read, path.data, path.size + 1);
    }
    buffer_free(&path);
    return remark->size == 0;
}

void job_note_file(import_job *job, const char *where, const char *what, const char *name, const buffer *remark) {
    if (remark->size > 0) {
        job_note(job, where, "the %s \"%.500s\" %s", what, name, remark->data);
    }
}

bool job_read(import_job *job, const char *where, const char *what, const char *name, buffer *content) {
    buffer remark = {0};
    bool ok = job_fetch(job, name, content, &remark);
    job_note_file(job, where, what, name, &remark);
    buffer_free(&remark);
    return ok;
}

static bool can_take_name(const import_job *job, const char *name, const buffer *content) {
    bool is_used = compare_caseless(name, file_name(job->out)) == 0;
    for (int i = 0; i < job->file_count && !is_used; i++) {
        is_used = compare_caseless(name, job->files[i].name.data) == 0;
    }
    buffer path = {0};
    add_path_beside(job->out, name, &path);
    bool can = !is_used && has_room_for(path.data, content);
    buffer_free(&path);
    return can;
}

static const char *keep(import_job *job, const char *name, const char *extension, const buffer *content) {
    for (int i = 0; i < job->file_count; i++) {
        if (buffer_equal(&job->files[i].content, content) || job->is_past_limit) {
            return job->files[i].name.data;
        }
    }
    kept_file file = {0};
    add_safe_stem(name, &file.name);
    size_t stem_size = file.name.size;
    buffer_add(&file.name, extension);
    for (int number = 2; !can_take_name(job, file.name.data, content); number++) {
        buffer_splice(&file.name, stem_size, file.name.size, "", 0);
        buffer_format(&file.name, "_%d%s", number, extension);
    }
    buffer_set(&file.content, content->data, content->size);
    job->files = grow(job->files, job->file_count, sizeof *job->files);
    job->files[job->file_count++] = file;
    job->bytes_kept += content->size;
    is_within_limits(job);
    return file.name.data;
}

const char *job_keep_file(import_job *job, const char *name, const buffer *content) {
    const char *extension = extension_of(name);
    bool is_plain = strlen(extension) > 1 && !extension[strspn(extension, ".abcdefghijklmnopqrstuvwxyz0123456789")];
    return keep(job, name, is_plain ? extension : ".bin", content);
}

static const char *keep_image(import_job *job, const char *name, const buffer *content, buffer *remark) {
    buffer image = {0};
    const char *extension = make_readable_image(content, &image, remark);
    const char *kept = extension ? keep(job, name, extension, &image) : NULL;
    buffer_free(&image);
    return kept;
}

const char *job_keep_image(import_job *job, const char *where, const char *name, const buffer *content) {
    buffer remark = {0};
    const char *kept = keep_image(job, name, content, &remark);
    job_note_file(job, where, "texture", name, &remark);
    buffer_free(&remark);
    return kept;
}

const char *job_copy_image(import_job *job, const char *where, const char *name) {
    buffer key = {0}, content = {0};
    buffer_format(&key, "texture %s", name);
    job_outcome *outcome = job_recall(job, key.data);
    if (!outcome->name && !outcome->remark.size && job_fetch(job, name, &content, &outcome->remark)) {
        outcome->name = keep_image(job, name, &content, &outcome->remark);
    }
    job_note_file(job, where, "texture", name, &outcome->remark);
    buffer_free(&key);
    buffer_free(&content);
    return outcome->name;
}

void job_free(import_job *job) {
    for (int i = 0; i < job->wheres.count; i++) {
        buffer_free(&job->waiting[i]);
    }
    for (int i = 0; i < job->file_count; i++) {
        buffer_free(&job->files[i].name);
        buffer_free(&job->files[i].content);
    }
    for (int i = 0; i < job->sought.count; i++) {
        buffer_free(&job->outcomes[i].remark);
    }
    free(job->waiting);
    free(job->files);
    free(job->outcomes);
    table_free(&job->notes);
    table_free(&job->wheres);
    table_free(&job->sought);
    buffer_free(&job->paths_read);
    buffer_free(&job->json);
}
