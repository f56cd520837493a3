#include "import/effekseer/meshes.h"

#include "import/effekseer/model.h"
#include "import/effekseer/procedural.h"

#define PROCEDURAL 1

static const char *keep_procedural(const node *of, int number, bool is_inside_out) {
    import_job *job = of->project->job;
    const xml *source = find_entry(xml_find(of->project->root, "ProceduralModel/ProceduralModels"), number);
    if (!xml_find(source, "Shape")) {
        NOTE(of, "its procedural model is missing, or from a preview of 1.6");
        return NULL;
    }
    buffer key = {0}, glb = {0};
    const char *name = xml_text(source, "Name", "model");
    buffer_format(&key, "procedural %d %d", number, is_inside_out);
    job_outcome *outcome = job_recall(job, key.data);
    if (!outcome->name) {
        make_procedural_model(source, is_inside_out, &glb, &outcome->remark);
        buffer_set(&key, "", 0);
        buffer_format(&key, "%.200s.glb", name);
        outcome->name = job_keep_file(job, key.data, &glb);
    }
    job_note_file(job, of->name, "procedural model", name, &outcome->remark);
    buffer_free(&key);
    buffer_free(&glb);
    return outcome->name;
}

const char *mesh_of(const node *of, const xml *settings, bool is_inside_out) {
    const char *path = xml_text(settings, "Model", ""), *mesh = NULL;
    if (read_choice(settings, "ModelReference", 0) == PROCEDURAL) {
        mesh = keep_procedural(of, read_choice(settings, "Reference", -1), is_inside_out);
    } else if (*path) {
        mesh = import_effekseer_model(of->project->job, of->name, path, is_inside_out);
    }
    if (!mesh) {
        NOTE(of, MESH_STAND_IN " stands in for its model");
    }
    return mesh ? mesh : MESH_STAND_IN;
}
