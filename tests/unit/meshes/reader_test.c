#include "../art.h"

#include <afterglow/meshes.h>
#include <stdio.h>

/* One triangle in the xy plane: positions, uvs, then colours. */
static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 0, 1, 1, 1, 1, 0, 1, 1, 1, 1};

/* A node moves its child, which mirrors and stretches the triangle. */
#define GLTF(uri)                                                                                                      \
    "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}],"                                            \
    " 'nodes': [{'translation': [0, 0, 5], 'children': [1]}, {'scale': [-2, 1, 1], 'mesh': 0}],"                       \
    " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, 'COLOR_0': 2}, 'material': 0}]}],"    \
    " 'materials': [{'pbrMetallicRoughness': {'baseColorFactor': [1, 0.216, 0, 0.5]}}],"                               \
    " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"                             \
    "   {'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 3, 'type': 'VEC2'},"                       \
    "   {'bufferView': 0, 'byteOffset': 60, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"                      \
    " 'bufferViews': [{'buffer': 0, 'byteLength': 96}], 'buffers': [{" uri "'byteLength': 96}]}"

static const char square[] = "v 0 0 0\r\nv 1 0 0\r\nv 1 1 0\r\nv 0 1 0\r\nvt 0 0\r\nvt 0 1\r\nf 1/1 2/1 3/2 4/2\r\n";

static int start(void **state) {
    *state = scratch_world((ag_world_desc){.read_mesh = ag_read_mesh});
    return 0;
}

static int stop(void **state) {
    ag_world_destroy(*state);
    return 0;
}

static ag_mesh_desc load(ag_world *world, const char *name) {
    ag_error error;
    ag_asset mesh = ag_mesh_load(world, name, &error);
    if (!mesh.id)
        fail_msg("%s", error.text);
    return info_of(world, mesh).mesh;
}

static void assert_refused(ag_world *world, const char *name, const char *cause) {
    ag_error error;
    assert_int_equal(ag_mesh_load(world, name, &error).id, 0);
    assert_contains(error.text, cause);
}

static void assert_triangle(ag_mesh_desc mesh) {
    assert_int_equal(mesh.index_count, 3);
    const ag_mesh_vertex *top = &mesh.vertices[mesh.indices[0]], *side = &mesh.vertices[mesh.indices[1]];
    assert_true(top->position[1] == 1 && top->position[2] == 5 && side->position[0] == -2);
    assert_true(top->uv[1] == 0 && side->uv[0] == 1 && side->uv[1] == 1);
    assert_near(top->normal[2], 1, 1e-6);
    assert_memory_equal(top->color, ((uint8_t[]){255, 128, 0, 128}), 4);
    assert_memory_equal(side->color, ((uint8_t[]){255, 0, 0, 128}), 4);
}

static void gltf_is_placed_by_its_nodes(void **state) {
    test_write("art/a b.bin", corners, sizeof corners);
    test_write_json("art/a b.gltf", GLTF("'uri': 'a%20b.bin', "));
    assert_triangle(load(*state, "art/a b.gltf"));
}

static void glb_holds_its_own_buffer(void **state) {
    struct {
        uint32_t header[5];
        char json[1024];
        uint32_t chunk[2];
        float corners[24];
    } file = {.header = {0x46546c67, 2, sizeof file, sizeof file.json, 0x4e4f534a},
              .chunk = {sizeof corners, 0x4e4942}};
    char *json = test_json(GLTF(""));
    memset(file.json, ' ', sizeof file.json);
    memcpy(file.json, json, sizeof GLTF("") - 1);
    memcpy(file.corners, corners, sizeof corners);
    free(json);
    test_write("A.GLB", &file, sizeof file);
    assert_triangle(load(*state, "A.GLB"));
    for (size_t size = 0; size < sizeof file; size += 37) {
        test_write("short.glb", &file, size);
        assert_refused(*state, "short.glb", "short.glb: error: ");
    }
}

static void obj_is_white_until_its_material_comes(void **state) {
    char text[256];
    snprintf(text, sizeof text, "mtllib paint.mtl\nusemtl red\n%s", square);
    test_write_json("square.obj", text);
    ag_mesh_desc mesh = load(*state, "square.obj");
    assert_int_equal(mesh.index_count, 6);
    for (int i = 0; i < mesh.vertex_count; i++) {
        assert_near(mesh.vertices[i].uv[1], 1 - mesh.vertices[i].position[1], 0);
        assert_near(mesh.vertices[i].normal[2], 1, 1e-6);
        assert_memory_equal(mesh.vertices[i].color, ((uint8_t[]){255, 255, 255, 255}), 4);
    }
    test_write_json("paint.mtl", "newmtl red\nKd 1 0.2 0\nd 0.4\n");
    assert_int_equal(ag_reload_changed(*state), 1);
    assert_memory_equal(load(*state, "square.obj").vertices[0].color, ((uint8_t[]){255, 51, 0, 102}), 4);
}

static void mistakes_are_named(void **state) {
    test_write_json("lost.gltf", GLTF("'uri': 'lost.bin', "));
    assert_refused(*state, "lost.gltf", "lost.bin: error: no such file");
    test_write_json("lines.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n");
    assert_refused(*state, "lines.obj", "no triangles");
    assert_refused(*state, "ship.fbx", ".gltf, .glb or .obj");
}

static void side_files_stay_under_the_root(void **state) {
    (void)state;
    test_write("outside.bin", corners, sizeof corners);
    test_write_json("mod/a.gltf", GLTF("'uri': '../outside.bin', "));
    test_path root = test_scratch("mod");
    ag_world *world = ag_world_create(&(ag_world_desc){.root = root.text, .read_mesh = ag_read_mesh});
    assert_refused(world, "a.gltf", "outside the root");
    ag_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(gltf_is_placed_by_its_nodes, start, stop),
        cmocka_unit_test_setup_teardown(glb_holds_its_own_buffer, start, stop),
        cmocka_unit_test_setup_teardown(obj_is_white_until_its_material_comes, start, stop),
        cmocka_unit_test_setup_teardown(mistakes_are_named, start, stop),
        cmocka_unit_test(side_files_stay_under_the_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
