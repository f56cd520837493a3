#include "programs.h"

#include "failure.h"
#include "shader_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LOG_SIZE 4096

_Static_assert(AG_MOST_SLOTS == 8, "mixed.glsl names each slot");

typedef struct source {
    const char *macros, *vertex_shader;
    const char *fragment_shader; /* if not the shading's */
} source;

/* What one program is made for. */
typedef struct variant {
    ag_run_kind kind;
    ag_shading shading;
    const ag_asset_info *snippet;
    ag_gl_grade grade;
    bool is_linear;        /* with simple shading; the full one asks a uniform */
    int mixed_slots;       /* 0 unless it is for mixed batches, which are of any kind but meshes */
    const source *special; /* for pieces and patches, in place of the kind's */
} variant;

static bool is_patch(const variant *from) {
    return from->special && from->special->fragment_shader;
}

/* The picture; then a snippet's second, or a patch's depth; then a normal map. */
static int count_slots(const variant *from) {
    if (from->mixed_slots || is_patch(from))
        return from->mixed_slots ? from->mixed_slots : 2;
    return 1 + (from->snippet != NULL) + (from->grade == AG_GRADE_FINISHED);
}

static const char *first_error(const char *log) {
    const char *found = strstr(log, "error"), *capital = strstr(log, "ERROR");
    if (!found || (capital && capital < found))
        found = capital ? capital : log;
    while (found > log && found[-1] != '\n')
        found--;
    return found;
}

static const char *past(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

/* Mesa writes "0:5(12): error: ...", NVIDIA "0(5) : error C1008: ...", and the others "ERROR: 0:5: ...". */
static bool fail_with_log(const variant *from, const char *log, ag_error *error) {
    const char *text = past(first_error(log), "ERROR: ");
    long line = 0;
    size_t digits = strspn(text, "0123456789");
    if (digits > 0 && (text[digits] == ':' || text[digits] == '(')) {
        char *end;
        line = strtol(text + digits + 1, &end, 10);
        text = end + strspn(end, "(0123456789)");
        text += strspn(text, ": ");
    }
    text = past(past(past(text, "preprocessor "), "error: "), "error ");
    const char *file = from->snippet ? from->snippet->path : "Afterglow's own shaders";
    return ag_gl_fail(error, from->snippet ? AG_ERROR_CONTENT : AG_ERROR_GL, file, (int)line,
                      *text ? text : "does not compile");
}

/* The snippet comes last, so that its macros and unclosed brackets cannot reach the rest. */
static bool attach_shader(ag_gl *gl, GLuint program, GLenum stage, const variant *from, ag_error *error) {
    static const source kinds[AG_RUN_KINDS] = {[AG_RUN_SPRITES] = {"#define AG_SPRITE\n", sprite_vert, NULL},
                                               [AG_RUN_MESHES] = {"#define AG_MESH\n", mesh_vert, NULL},
                                               [AG_RUN_STRIPS] = {"#define AG_STRIP\n", strip_vert, NULL}};
    static const source mixed = {"#define AG_MIXED\n", mixed_vert, NULL};
    const source *own = from->special ? from->special : from->mixed_slots ? &mixed : &kinds[from->kind];
    bool vertex = stage == GL_VERTEX_SHADER, simple = from->shading != AG_SHADING_FULL;
    const char *fragment_shader = own->fragment_shader ? own->fragment_shader : simple ? simple_frag : full_frag;
    char slots[32];
    snprintf(slots, sizeof slots, "#define AG_SLOTS %d\n", count_slots(from));
    const char *parts[] = {
        gl->guest.profile == AG_PROFILE_ES ? "#version 300 es\n" : "#version 330 core\n",
        own->macros,
        slots,
        vertex ? "#define AG_VERTEX\n" : "",
        simple ? "#define AG_SIMPLE\n" : "",
        from->shading == AG_SHADING_PLAIN ? "#define AG_PLAIN\n" : "",
        from->snippet ? "#define AG_SNIPPET\n" : "",
        from->is_linear ? "#define AG_LINEAR\n" : "",
        from->grade >= AG_GRADE_TILED && own != &kinds[AG_RUN_STRIPS] && !is_patch(from) ? "#define AG_TILED\n" : "",
        from->grade == AG_GRADE_FINISHED ? "#define AG_FINISH\n" : "",
        gl->layouts,
        common_glsl,
        vertex              ? vertex_glsl
        : from->mixed_slots ? mixed_glsl
                            : "",
        vertex && own->vertex_shader == piece_vert ? figure_glsl : "",
        !vertex && (from->snippet || from->grade == AG_GRADE_FINISHED) ? scene_glsl : "",
        vertex ? own->vertex_shader : fragment_shader,
        "#line 1\n",
        from->snippet && !vertex ? past(from->snippet->source, "\xEF\xBB\xBF") : "",
    };
    GLuint shader = gl->api.CreateShader(stage);
    gl->api.ShaderSource(shader, sizeof parts / sizeof *parts, parts, NULL);
    gl->api.CompileShader(shader);
    GLint compiled = GL_FALSE;
    char log[LOG_SIZE] = "";
    gl->api.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    gl->api.GetShaderInfoLog(shader, sizeof log, NULL, log);
    gl->api.AttachShader(program, shader);
    gl->api.DeleteShader(shader);
    return compiled || fail_with_log(from, log, error);
}

static bool link_program(ag_gl *gl, GLuint program, const variant *from, ag_error *error) {
    GLint linked = GL_FALSE;
    char log[LOG_SIZE] = "";
    gl->api.LinkProgram(program);
    gl->api.GetProgramiv(program, GL_LINK_STATUS, &linked);
    gl->api.GetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || fail_with_log(from, log, error);
}

/* WebGL refuses to draw if even an idle slot finds a texture of the wrong sort, as the game's may be. */
void ag_gl_point_slots(const ag_gl *gl, const ag_gl_program *program, int slots, int used) {
    GLint units[AG_MOST_SLOTS];
    for (int slot = 0; slot < slots; slot++)
        units[slot] = AG_UNIT_SLOTS + (slot < used ? slot : 0);
    gl->api.Uniform1iv(program->uniforms[AG_UNIFORM_SLOTS], slots, units);
}

static bool build_program(ag_gl *gl, const variant *from, ag_gl_program *program, ag_error *error) {
    static const char *const uniforms[AG_UNIFORM_COUNT] = {
        [AG_UNIFORM_VIEW_PROJECTION] = "ag_view_projection",
        [AG_UNIFORM_TARGET] = "ag_target",
        [AG_UNIFORM_EYE] = "ag_eye",
        [AG_UNIFORM_AXES] = "ag_axes",
        [AG_UNIFORM_PAGE] = "ag_page",
        [AG_UNIFORM_RANGE] = "ag_range",
        [AG_UNIFORM_MODE] = "ag_mode",
        [AG_UNIFORM_PART] = "ag_part",
        [AG_UNIFORM_CANVAS] = "ag_canvas",
        [AG_UNIFORM_SCENE] = "ag_meeting",
        [AG_UNIFORM_MATERIALS] = "ag_materials",
        [AG_UNIFORM_SLOTS] = "ag_slots",
    };
    GLuint name = program->name = gl->api.CreateProgram();
    if (!attach_shader(gl, name, GL_FRAGMENT_SHADER, from, error) ||
        !attach_shader(gl, name, GL_VERTEX_SHADER, from, error) || !link_program(gl, name, from, error))
        return false;
    for (int i = 0; i < AG_UNIFORM_COUNT; i++)
        program->uniforms[i] = gl->api.GetUniformLocation(name, uniforms[i]);
    gl->api.UseProgram(name);
    gl->api.Uniform1i(gl->api.GetUniformLocation(name, "ag_records"), AG_UNIT_RECORDS);
    gl->api.Uniform1i(gl->api.GetUniformLocation(name, "ag_figures"), AG_UNIT_FIGURES);
    /* A compiler drops what a snippet does not call, so these tell what it needs. */
    GLint color = gl->api.GetUniformLocation(name, "ag_scene_color"),
          depth = gl->api.GetUniformLocation(name, "ag_scene_depth");
    program->reads_color = color >= 0;
    program->reads_depth = depth >= 0;
    gl->api.Uniform1i(color, AG_UNIT_SCENE_COLOR);
    gl->api.Uniform1i(depth, AG_UNIT_SCENE_DEPTH);
    ag_gl_point_slots(gl, program, count_slots(from), count_slots(from));
    return true;
}

static variant mixed_variant(ag_gl_abilities able) {
    return (variant){.shading = able.full_shading ? AG_SHADING_FULL : AG_SHADING_SIMPLE,
                     .grade = able.grade,
                     .is_linear = able.linear_light && !able.full_shading,
                     .mixed_slots = able.slots};
}

bool ag_gl_build_own_programs(ag_gl *gl, ag_error *error) {
    bool built = build_program(gl, &(variant){.shading = AG_SHADING_SIMPLE}, gl->simple, error) &&
                 build_program(gl, &(variant){.shading = AG_SHADING_PLAIN}, &gl->plain, error);
    for (int i = 0; built && i < AG_MIXED_PROGRAMS; i++) {
        variant mixed = mixed_variant(ag_gl_mixed_abilities[i]);
        if (!mixed.is_linear && mixed.grade != AG_GRADE_FINISHED)
            built = build_program(gl, &mixed, &gl->mixed[i], error);
    }
    return built && ag_gl_build_programs(gl, NULL, &gl->full, error);
}

/* NULL if it does not build, which is reported once. */
static const ag_gl_program *build_late(ag_gl *gl, const variant *from, ag_gl_program *program) {
    ag_error error;
    if (!program->name && !build_program(gl, from, program, &error)) {
        program->has_failed = true;
        ag_report(gl->world, &error);
    }
    return program->has_failed ? NULL : program;
}

static const ag_gl_program *build_for_snippet(ag_gl *gl, ag_asset snippet, variant from, ag_gl_program *program) {
    if (!snippet.id)
        return build_late(gl, &from, program);
    from.snippet = &ag_get_assets(gl->world).assets[AG_ASSET_INDEX(snippet)];
    /* Of a broken snippet's last good version, only the programs that were built are left. */
    bool is_usable = program->name || (!gl->assets[AG_ASSET_INDEX(snippet)].failure && from.snippet->source);
    return is_usable ? build_late(gl, &from, program) : NULL;
}

static ag_gl_programs *programs_of(ag_gl *gl, ag_asset snippet) {
    return snippet.id ? &gl->assets[AG_ASSET_INDEX(snippet)].snippet : &gl->full;
}

const ag_gl_program *ag_gl_full_program(ag_gl *gl, ag_asset snippet, ag_run_kind kind, ag_gl_grade grade) {
    return build_for_snippet(gl, snippet, (variant){.kind = kind, .grade = grade},
                             &programs_of(gl, snippet)->of[kind][grade]);
}

const ag_gl_program *ag_gl_simple_program(ag_gl *gl, bool is_linear) {
    return build_late(gl, &(variant){.shading = AG_SHADING_SIMPLE, .is_linear = is_linear}, &gl->simple[is_linear]);
}

const ag_gl_program *ag_gl_mixed_program(ag_gl *gl, int choice) {
    variant from = mixed_variant(ag_gl_mixed_abilities[choice]);
    return build_late(gl, &from, &gl->mixed[choice]);
}

const ag_gl_program *ag_gl_piece_program(ag_gl *gl, ag_asset snippet, ag_gl_form form, ag_gl_grade grade) {
#define PIECE(macros)                                                                                                  \
    { "#define AG_PIECE\n" macros, piece_vert, NULL }
    static const source forms[AG_FORM_COUNT] = {
        [AG_FORM_SPRITE] = PIECE("#define AG_SPRITE\n"),
        [AG_FORM_PICTURE] = PIECE("#define AG_SPRITE\n#define AG_PICTURE\n"),
        [AG_FORM_MESH] = PIECE("#define AG_MESH\n"),
        [AG_FORM_FIGURE_MESH] = PIECE("#define AG_MESH\n#define AG_FIGURE\n"),
        [AG_FORM_TRIANGLES] = PIECE("#define AG_MESH\n#define AG_FIGURE\n#define AG_TRIANGLES\n")};
    variant from = {.grade = grade, .special = &forms[form]};
    return build_for_snippet(gl, snippet, from, &programs_of(gl, snippet)->pieces[form][grade]);
}

const ag_gl_program *ag_gl_patch_program(ag_gl *gl, bool has_depth, bool has_finish) {
    static const source patches[2] = {{"#define AG_PATCH\n", patch_vert, patch_frag},
                                      {"#define AG_PATCH\n#define AG_DEPTH\n", patch_vert, patch_frag}};
    variant from = {.grade = has_finish ? AG_GRADE_FINISHED : AG_GRADE_USUAL, .special = &patches[has_depth]};
    return build_late(gl, &from, &gl->patch[has_depth][has_finish]);
}

void ag_gl_delete_own_programs(ag_gl *gl) {
    for (int i = 0; i < 2; i++) {
        gl->api.DeleteProgram(gl->patch[i][0].name);
        gl->api.DeleteProgram(gl->patch[i][1].name);
        gl->api.DeleteProgram(gl->simple[i].name);
    }
    gl->api.DeleteProgram(gl->plain.name);
    for (int i = 0; i < AG_MIXED_PROGRAMS; i++)
        gl->api.DeleteProgram(gl->mixed[i].name);
    ag_gl_delete_programs(gl, &gl->full);
}

bool ag_gl_build_programs(ag_gl *gl, const ag_asset_info *snippet, ag_gl_programs *programs, ag_error *error) {
    ag_gl_programs built = {0};
    for (int kind = 0; kind < AG_RUN_KINDS; kind++) {
        variant usual = {.kind = (ag_run_kind)kind, .snippet = snippet}, tiled = usual;
        tiled.grade = AG_GRADE_TILED;
        if (!build_program(gl, &usual, &built.of[kind][AG_GRADE_USUAL], error) ||
            (kind != AG_RUN_STRIPS && !build_program(gl, &tiled, &built.of[kind][AG_GRADE_TILED], error))) {
            ag_gl_delete_programs(gl, &built);
            return false;
        }
    }
    ag_gl_delete_programs(gl, programs);
    *programs = built;
    return true;
}

void ag_gl_delete_programs(ag_gl *gl, ag_gl_programs *programs) {
    for (int grade = 0; grade < AG_GRADE_COUNT; grade++) {
        for (int kind = 0; kind < AG_RUN_KINDS; kind++)
            gl->api.DeleteProgram(programs->of[kind][grade].name);
        for (int form = 0; form < AG_FORM_COUNT; form++)
            gl->api.DeleteProgram(programs->pieces[form][grade].name);
    }
    *programs = (ag_gl_programs){0};
}
