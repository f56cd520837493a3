/* The parts that all importers share, through a job whose files come from memory. */
#include "import/effekseer/container.h"
#include "import/effekseer/model.h"
#include "import/layout.h"
#include "support.h"

#include <afterglow/afterglow.h>
#include <zlib.h>

#ifdef TOOL_HAS_MESHES
#include <afterglow/meshes.h>
#endif

static buffer served, asked;

static void serve_file(const char *name, buffer *content) {
    buffer_format(&asked, "%s;", name);
    buffer_set(content, served.data, served.size);
}

static import_job start_job(ag_error *error) {
    buffer_set(&served, "", 0);
    buffer_set(&asked, "", 0);
    return (import_job){.path = "in", .out = "no such folder/Out.json", .error = error, .serve_file = serve_file};
}

static buffer text_of(const char *text) {
    buffer made = {0};
    buffer_add(&made, text);
    return made;
}

static void xml_has_attributes_as_children_and_forgiving_numbers(void **state) {
    (void)state;
    buffer text = text_of("<a n=' 1,5 '>\n<b>\r\n x &amp; <c>True</c><![CDATA[<y>]]> </b><bb>1e999</bb><d>3 m</d></a>");
    xml_document document = {0};
    ag_error error;
    assert_true(xml_parse(&document, &text, "a.xml", &error));
    const xml *root = document.root;
    assert_string_equal(xml_text(root, "b", ""), "x & <y>");
    assert_int_equal(xml_find(root, "b/c")->line, 3);
    assert_null(xml_find(root, "b/c/d"));
    assert_true(xml_number(root, "n", 7) == 1.5 && xml_number(root, "b/c", 7) == 1);
    assert_true(xml_number(root, "bb", 7) == 7 && xml_number(root, "d", 7) == 7 && xml_number(NULL, "d", 7) == 7);
    xml_free(&document);
    buffer_free(&text);
}

static void an_efkefc_holds_the_same_tree(void **state) {
    (void)state;
    // clang-format off
    static const char packed[] = "\2\0" "\1\0a\7\0" "\1\0b\0\0"         /* names, each with its number */
                                 "\1\0" "\5\0 \xe7\x82\x8e \3\0"           /* values */
                                 "\1\0" "\7\0" "\0\0\0\0" "\1\0\0\0"       /* <a> with children */
                                 "\2\0" "\0\0" "\1\0\0\0\3\0" "\0\0\0\0"   /* <b> with a value */
                                 "\7\0" "\0\0\0\0" "\0\0\0\0";             /* <a/> */
    // clang-format on
    for (size_t size = 0; size < sizeof packed; size++) {
        uint8_t chunk[200];
        uLongf chunk_size = sizeof chunk;
        assert_int_equal(compress(chunk, &chunk_size, (const Bytef *)packed, size), Z_OK);
        buffer file = {0};
        buffer_add_bytes(&file, "EFKE\0\0\0\0INFO\1\0\0\0xEDIT", 21);
        buffer_add_bytes(&file, (uint8_t[4]){(uint8_t)chunk_size}, 4);
        buffer_add_bytes(&file, chunk, chunk_size);
        xml_document document = {0};
        ag_error error;
        bool is_whole = size == sizeof packed - 1;
        assert_int_equal(read_efkefc(&document, &file, "a.efkefc", &error), is_whole);
        if (is_whole) {
            assert_string_equal(document.root->name, "a");
            assert_string_equal(xml_text(document.root, "b", ""), "炎");
            assert_string_equal(xml_text(document.root, "a", "none"), "");
        } else {
            assert_contains(error.text, "cut short");
        }
        xml_free(&document);
        buffer_free(&file);
    }
}

static void each_note_is_told_once_and_reaches_one_comment(void **state) {
    (void)state;
    import_job job = start_job(NULL);
    buffer element = {0}, rest = {0};
    job_note(&job, "a", "no %s", "sound");
    job_note(&job, "a", "no sound");
    job_note(&job, "a", "%s", "\"%n\"\033\xff");
    job_note(&job, "b", "no sound");
    job_add_comment(&job, "a", &element);
    job_note(&job, "a", "late");
    job_add_other_notes(&job, &rest);
    assert_int_equal(job.notes.count, 4);
    assert_string_equal(element.data, ", \"comment\": \"no sound; \\\"%n\\\" ?\"");
    assert_string_equal(rest.data, "a: late; b: no sound");
    buffer_free(&element);
    buffer_free(&rest);
    job_free(&job);
}

static void kept_files_get_names_that_are_safe_and_free(void **state) {
    (void)state;
    static const char *const names[][2] = {{"..\\../a.glb", "a.glb"},  {"A.glb", "A_2.glb"},
                                           {"out.json", "out_2.json"}, {".hidden.glb", "_.hidden.glb"},
                                           {"COM1.glb", "_COM1.glb"},  {"game:a.glb", "game_a.glb"},
                                           {"x/..", "_..bin"},         {"炎 1.glb", "炎 1.glb"}};
    import_job job = start_job(NULL);
    for (int i = 0; i < COUNT_OF(names); i++) {
        buffer_add(&served, "x");
        assert_string_equal(job_keep_file(&job, names[i][0], &served), names[i][1]);
        assert_string_equal(job_keep_file(&job, "equal.glb", &served), names[i][1]);
    }
    job_free(&job);
}

static void a_job_fails_past_its_limit_of_files(void **state) {
    (void)state;
    ag_error error = {0};
    import_job job = start_job(&error);
    buffer content = {0};
    for (int i = 0; i < 1024; i++) {
        assert_true(job_read(&job, NULL, "file", "a", &content));
    }
    assert_false(job_read(&job, NULL, "file", "a", &content));
    assert_true(job.is_past_limit);
    assert_contains(error.text, "limit of 1024 files");
    buffer_free(&content);
    job_free(&job);
}

static void results_are_laid_out_for_reading(void **state) {
    (void)state;
    buffer text = text_of("{\"version\":1,\"elements\":[{\"name\":\"a\",\"size\":[1,2.50]},"
                          "{\"name\":\"b\",\"type\":\"c\",\"comment\":\"d\",\"e\":{},\"f\":[],\"keys\":[");
    for (int i = 10; i < 24; i++) {
        buffer_format(&text, "[%d,1]%s", i, i < 23 ? "," : "],\"g\":1}]}");
    }
    ag_world *world = ag_world_create(NULL);
    json_text json = {0};
    json_load(&json, world, &text);
    buffer_set(&text, "", 0);
    add_laid_out(&json, &text);
    assert_string_equal(text.data, "{\n"
                                   "  \"version\": 1,\n"
                                   "  \"elements\": [\n"
                                   "    { \"name\": \"a\", \"size\": [1, 2.50] },\n"
                                   "    {\n"
                                   "      \"name\": \"b\", \"type\": \"c\",\n"
                                   "      \"comment\": \"d\",\n"
                                   "      \"e\": {}, \"f\": [],\n"
                                   "      \"keys\": [\n"
                                   "        [10, 1], [11, 1], [12, 1], [13, 1], [14, 1], [15, 1], [16, 1], [17, 1], "
                                   "[18, 1], [19, 1], [20, 1], [21, 1],\n"
                                   "        [22, 1], [23, 1]\n"
                                   "      ],\n"
                                   "      \"g\": 1\n"
                                   "    }\n"
                                   "  ]\n"
                                   "}\n");
    json_free(&json);
    buffer_free(&text);
    ag_world_destroy(world);
}

/* ---- Models ---- */

#define VERTEX_COUNT 258 /* for every value of a colour */

static void serve_word(uint32_t word) {
    buffer_add_bytes(&served, &word, sizeof word);
}

static ag_mesh_vertex vertex_at(int i) {
    uint8_t level = (uint8_t)i;
    return (ag_mesh_vertex){{(float)i, (float)(i % 3 == 1), -2},
                            {0.6f, 0, -0.8f},
                            {0.25f, (float)i / 64},
                            {level, (uint8_t)~level, 128, level}};
}

static void serve_model(uint32_t version, uint32_t frame_count) {
    buffer_set(&served, "", 0);
    serve_word(version);
    if (version == 2 || version == 5) {
        buffer_add_bytes(&served, &(float){10}, sizeof(float));
    }
    serve_word(1);
    if (version == 5) {
        serve_word(frame_count);
    }
    serve_word(VERTEX_COUNT);
    for (int i = 0; i < VERTEX_COUNT; i++) {
        ag_mesh_vertex vertex = vertex_at(i);
        buffer_add_bytes(&served, vertex.position, sizeof vertex.position);
        buffer_add_bytes(&served, vertex.normal, sizeof vertex.normal);
        buffer_add_bytes(&served, (float[6]){9, 9, 9, 9, 9, 9}, 6 * sizeof(float));
        buffer_add_bytes(&served, vertex.uv, sizeof vertex.uv);
        buffer_add_bytes(&served, vertex.color, version > 0 ? sizeof vertex.color : 0);
    }
    serve_word(VERTEX_COUNT / 3);
    for (uint32_t i = 0; i < VERTEX_COUNT; i++) {
        serve_word(i);
    }
}

#ifdef TOOL_HAS_MESHES
static int64_t read_kept(void *user, const char *path, void *bytes, size_t capacity) {
    (void)path;
    const buffer *content = user;
    if (bytes && content->size <= capacity) {
        memcpy(bytes, content->data, content->size);
    }
    return (int64_t)content->size;
}

static void a_model_of_any_version_reads_back_as_it_was(void **state) {
    (void)state;
    for (uint32_t version = 0; version <= 5; version++) {
        import_job job = start_job(NULL);
        bool is_inside_out = version % 2;
        serve_model(version, 1);
        assert_string_equal(import_effekseer_model(&job, "a", "Model\\a.b.fbx", is_inside_out), "a.b.glb");
        assert_string_equal(import_effekseer_model(&job, "b", "Model\\a.b.efkmodel", is_inside_out), "a.b.glb");
        assert_string_equal(asked.data, "Model\\a.b.efkmodel;");
        assert_int_equal(job.notes.count, 0);

        ag_world *world = ag_world_create(
            &(ag_world_desc){.files = {.read = read_kept, .user = &job.files[0].content}, .read_mesh = ag_read_mesh});
        ag_asset asset = ag_mesh_load(world, "a.glb", NULL);
        ag_mesh_desc mesh = ag_get_assets(world).assets[AG_ASSET_INDEX(asset)].mesh;
        assert_int_equal(mesh.index_count, VERTEX_COUNT);
        for (int i = 0; i < VERTEX_COUNT; i++) {
            /* Effekseer's fronts run clockwise, and glTF's anticlockwise. */
            ag_mesh_vertex found = mesh.vertices[mesh.indices[i]],
                           wanted = vertex_at(is_inside_out ? i : i / 3 * 3 + 2 - i % 3);
            for (int axis = 0; axis < 3; axis++) {
                assert_float_equal(found.position[axis], wanted.position[axis], 0);
                assert_float_equal(found.normal[axis], wanted.normal[axis], 1e-6f);
                assert_float_equal(found.uv[axis % 2], wanted.uv[axis % 2], 1e-6f);
            }
            assert_memory_equal(found.color, version > 0 ? wanted.color : (const uint8_t *)"\xff\xff\xff\xff", 4);
        }
        ag_world_destroy(world);
        job_free(&job);
    }
}
#endif

static void expect_model_note(bool is_kept, const char *note) {
    import_job job = {.path = "in", .out = "no such folder/out.json", .serve_file = serve_file};
    assert_int_equal(import_effekseer_model(&job, "a", "m.efkmodel", false) != NULL, is_kept);
    assert_int_equal(import_effekseer_model(&job, "b", "m.efkmodel", false) != NULL, is_kept);
    assert_int_equal(job.notes.count, 2);
    assert_contains(job.notes.strings[1], note);
    job_free(&job);
}

static void what_a_model_loses_is_noted_for_each_node(void **state) {
    (void)state;
    serve_model(5, 30);
    expect_model_note(true, "b: the model \"m.efkmodel\" has 30 frames");
    served.data[served.size - 1] = 1;
    expect_model_note(false, "is damaged");
    served.size--;
    expect_model_note(false, "is cut short");
    serve_model(9, 1);
    expect_model_note(false, "known version");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(xml_has_attributes_as_children_and_forgiving_numbers),
        cmocka_unit_test(an_efkefc_holds_the_same_tree),
        cmocka_unit_test(each_note_is_told_once_and_reaches_one_comment),
        cmocka_unit_test(kept_files_get_names_that_are_safe_and_free),
        cmocka_unit_test(a_job_fails_past_its_limit_of_files),
        cmocka_unit_test(results_are_laid_out_for_reading),
#ifdef TOOL_HAS_MESHES
        cmocka_unit_test(a_model_of_any_version_reads_back_as_it_was),
#endif
        cmocka_unit_test(what_a_model_loses_is_noted_for_each_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
