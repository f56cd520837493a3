#include "picture.h"

#include <string.h>

ag_asset test_figure(ag_world *world) {
    static const char *const rows[12] = {"  rrrr    ", "  rrwrr   ", "  rrrr    ", "   gg     ",
                                         " gggggggww", " ggggg    ", " ggggg    ", "  ggg     ",
                                         "  bbbb    ", "  b  bb   ", " bb   b   ", " b    bbb "};
    static const uint8_t colors[4][4] = {
        {230, 70, 60, 255}, {70, 180, 80, 255}, {50, 70, 200, 255}, {255, 255, 255, 255}};
    static const char letters[] = "rgbw";
    uint8_t pixels[16][16][4] = {0};
    for (int y = 0; y < 12; y++)
        for (int x = 0; x < 10; x++)
            if (rows[y][x] != ' ')
                memcpy(pixels[y + 2][x + 3], colors[strchr(letters, rows[y][x]) - letters], 4);
    ag_texture_desc desc = {.name = "figure", .width = 16, .height = 16, .pixels = (const uint8_t *)pixels};
    ag_asset figure = ag_texture_create(world, &desc, NULL);
    assert_true(figure.id);
    return figure;
}

GLuint test_gl_texture(GLenum format, int width, int height, const void *pixels) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

static void add_shader(GLuint program, GLenum stage, const char *text) {
    const char *parts[] = {test_context_is_es() ? "#version 300 es\n" : "#version 330\n", "precision highp float;",
                           text};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint use_flat_program(float depth, bool textured, bool premultiplies) {
    GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER,
               "layout(location = 0) in vec2 position; layout(location = 1) in vec4 color;"
               "layout(location = 2) in vec2 uv; uniform vec3 target; out vec4 tint; out vec2 at;"
               "void main() { tint = color; at = uv;"
               "gl_Position = vec4((position / target.xy * 2.0 - 1.0) * vec2(1, -1), target.z, 1); }");
    add_shader(
        program, GL_FRAGMENT_SHADER,
        "uniform sampler2D image; uniform bool textured, premultiplies; in vec4 tint; in vec2 at; out vec4 color;"
        "void main() { color = textured ? tint * texture(image, at) : tint;"
        "if (premultiplies) color.rgb *= color.a; }");
    glLinkProgram(program);
    glUseProgram(program);
    GLfloat viewport[4];
    glGetFloatv(GL_VIEWPORT, viewport);
    glUniform3f(glGetUniformLocation(program, "target"), viewport[2], viewport[3], depth);
    glUniform1i(glGetUniformLocation(program, "textured"), textured);
    glUniform1i(glGetUniformLocation(program, "premultiplies"), premultiplies);
    return program;
}

static void draw(const ag_flat_batch *batch, GLuint texture, float depth, bool premultiplies) {
    const GLsizei stride = sizeof(ag_flat_vertex);
    GLuint program = use_flat_program(depth, texture, premultiplies), array, buffers[2];
    glBindTexture(GL_TEXTURE_2D, texture);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, batch->vertex_count * stride, batch->vertices, GL_STREAM_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, batch->index_count * 4, batch->indices, GL_STREAM_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, stride, NULL);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride, (void *)offsetof(ag_flat_vertex, color));
    glVertexAttribPointer(2, 2, GL_FLOAT, GL_FALSE, stride, (void *)offsetof(ag_flat_vertex, uv));
    for (GLuint i = 0; i < 3; i++)
        glEnableVertexAttribArray(i);
    glDrawElements(GL_TRIANGLES, batch->index_count, GL_UNSIGNED_INT, NULL);
    glUseProgram(0);
    glDeleteProgram(program);
    glDeleteVertexArrays(1, &array);
    glDeleteBuffers(2, buffers);
}

void test_draw_triangles(const ag_flat_batch *batch, GLuint texture) {
    draw(batch, texture, 0, true);
}

void test_draw_rectangle(float x, float y, float width, float height, float depth, uint32_t rrggbbaa, GLuint texture) {
    static const int indices[] = {0, 1, 2, 2, 1, 3};
    ag_flat_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        float u = (float)(i & 1), v = (float)(i >> 1);
        corners[i] = (ag_flat_vertex){.position = {x + u * width, y + v * height}, .uv = {u, 1 - v}};
        for (int c = 0; c < 4; c++)
            corners[i].color[c] = (uint8_t)(rrggbbaa >> (24 - 8 * c));
    }
    draw(&(ag_flat_batch){.vertices = corners, .indices = indices, .vertex_count = 4, .index_count = 6}, texture, depth,
         false);
}

ag_instance test_play(ag_world *world, ag_effect effect, int updates) {
    ag_instance instance = ag_spawn(world, effect, &(ag_spawn_desc){.seed = 1});
    assert_true(instance.id);
    for (int i = 0; i <= updates; i++)
        ag_update(world, 1.0 / 60);
    return instance;
}
