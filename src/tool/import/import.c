#include "import/import.h"

#include "files.h"
#include "import/binary_plist.h"
#include "import/bytes.h"
#include "import/effekseer/container.h"
#include "import/formats.h"
#include "import/layout.h"
#include "import/plist.h"
#include "new_files.h"

#include <afterglow/afterglow.h>

/* ---- Which format it is ---- */

static bool fail_unknown(import_job *job) {
    return fail(job->error, job->path,
                "it is none of the formats that can be imported: Particle Designer's .plist and .pex, Effekseer's "
                ".efkproj and .efkefc, and atlases as Sparrow XML, .atlas or cocos .plist");
}

static bool convert_tree(import_job *job, const xml *root) {
    const xml *dict = strcmp(root->name, "plist") == 0 ? xml_find(root, "dict") : NULL;
    job->is_sheet = strcmp(root->name, "TextureAtlas") == 0 || plist_find(dict, "frames");
    if (job->is_sheet) {
        return dict ? import_cocos_atlas(job, dict) : import_sparrow_atlas(job, root);
    }
    if (strcmp(root->name, "EffekseerProject") == 0) {
        return import_effekseer(job, root);
    }
    if (compare_caseless(root->name, "particleEmitterConfig") == 0 || plist_find(dict, "maxParticles")) {
        return import_particle_designer(job, dict ? dict : root);
    }
    return fail_unknown(job);
}

/* Of what is not XML, only an .atlas is text. Each of its regions has one of two fields. */
static bool convert_text(import_job *job, const buffer *content) {
    if (starts_with(content, "\xff\xfe") || starts_with(content, "\xfe\xff")) {
        return fail(job->error, job->path, "it is UTF-16 text; if it is an .atlas, save it as UTF-8");
    }
    bool is_text = strlen(content->data) == content->size;
    job->is_sheet = is_text && (strstr(content->data, "xy:") || strstr(content->data, "bounds:"));
    return job->is_sheet ? import_libgdx_atlas(job, content) : fail_unknown(job);
}

/* Past a byte order mark, and the zeros of UTF-16. */
static char first_letter(const buffer *content) {
    size_t at = 0;
    while (at < content->size && strchr(" \t\r\n\xef\xbb\xbf\xfe\xff", content->data[at])) {
        at++;
    }
    return content->data[at];
}

typedef bool tree_reader(xml_document *document, const buffer *content, const char *path, ag_error *error);

static bool convert(import_job *job, const buffer *content) {
    if (starts_with(content, "SKFE")) {
        return fail(job->error, job->path,
                    "it is an .efk, which Effekseer exports for its runtime alone; import the .efkefc or .efkproj that "
                    "it was exported from");
    }
    if (starts_with(content, "PK\3\4")) {
        return fail(job->error, job->path,
                    "it is a zip archive; if it is an .efkpkg, unpack it with Effekseer's File > Import > Package, and "
                    "import the .efkefc");
    }
    tree_reader *read_tree = starts_with(content, "EFKE")     ? read_efkefc
                             : starts_with(content, "bplist") ? read_binary_plist
                             : first_letter(content) == '<'   ? xml_parse
                                                              : NULL;
    if (!read_tree) {
        return content->size > 0 ? convert_text(job, content) : fail(job->error, job->path, "it is empty");
    }
    xml_document document = {0};
    bool ok = read_tree(&document, content, job->path, job->error) && convert_tree(job, document.root);
    xml_free(&document);
    return ok;
}

/* ---- The result ---- */

/* A new comment comes before the long lists. */
static void add_other_notes(const import_job *job, json_text *json) {
    buffer comment = {0}, quoted = {0};
    buffer_add(&comment, json_string(json->root, "comment", ""));
    job_add_other_notes(job, &comment);
    buffer_add_string(&quoted, comment.data);
    if (json_get(json->root, "comment")) {
        json_set(json, json->root, "comment", quoted.data);
    } else if (comment.size > 0) {
        int index = 0;
        for (const ag_json *member = json->root->child; member && !member->child; member = member->next) {
            index++;
        }
        json_insert(json, json->root, index, "comment", quoted.data);
    }
    buffer_free(&comment);
    buffer_free(&quoted);
}

/* Text that is not JSON stays as it is, for the library to say why. */
static void lay_out(import_job *job) {
    ag_world *world = ag_world_create(NULL);
    json_text json = {0};
    json_load(&json, world, &job->json);
    if (json_is(json.root, AG_JSON_OBJECT)) {
        add_other_notes(job, &json);
        buffer_set(&job->json, "", 0);
        add_laid_out(&json, &job->json);
    }
    json_free(&json);
    ag_world_destroy(world);
}

static bool check_result(import_job *job) {
    char name[] = ".result"; /* no kept file begins with a dot */
    kept_file result = {{.data = name}, job->json};
    ag_error mistake = {0};
    if (try_result(&result, job->is_sheet, job->files, job->file_count, &mistake)) {
        return true;
    }
    const char *cause = strstr(mistake.text, "error: ");
    return fail(job->error, job->path, "the %s that it makes cannot be loaded: %s", job->is_sheet ? "sheet" : "effect",
                cause ? cause + strlen("error: ") : mistake.text);
}

bool import_content(import_job *job, const buffer *content) {
    if (!convert(job, content) || job->is_past_limit) {
        return false;
    }
    lay_out(job);
    return check_result(job);
}

/* The result comes last, so that whoever sees it finds its files. */
static bool write_result(const import_job *job) {
    new_files made = {0};
    buffer path = {0};
    bool ok = true;
    for (int i = 0; i < job->file_count && ok; i++) {
        buffer_set(&path, "", 0);
        add_path_beside(job->out, job->files[i].name.data, &path);
        ok = new_files_add(&made, path.data, &job->files[i].content, job->error);
    }
    buffer_free(&path);
    return new_files_finish(&made, ok && new_files_add(&made, job->out, &job->json, job->error));
}

bool import_file(import_job *job) {
    if (!*file_name(job->out) || is_folder(job->out)) {
        return fail(job->error, job->out, "it is a folder; name the file to make, such as effect.json");
    }
    if (!is_free(job->out)) {
        return fail(job->error, job->out, "it exists already%s, and is left as it is",
                    is_taken(job->out) ? "" : " in another letter case");
    }
    buffer content = {0};
    bool ok = file_read(job->path, MAX_IMPORT_BYTES, &content, job->error) && import_content(job, &content) &&
              write_result(job);
    buffer_free(&content);
    return ok;
}

void print_notes(const import_job *job) {
    for (int i = 0; i < job->notes.count; i++) {
        fprintf(stderr, "%s: warning: %s\n", job->path, job->notes.strings[i]);
    }
}
