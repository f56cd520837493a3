/* A game with a glad of its own, which draws between two orders of an effect. Run it from examples/. */
#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <afterglow/afterglow.h>
#include <afterglow/gl.h>
#include <math.h>
#include <stdio.h>

static void draw_the_games_square(GLFWwindow *window) {
    int width, height;
    glfwGetFramebufferSize(window, &width, &height);
    glEnable(GL_SCISSOR_TEST);
    glScissor(width * 7 / 16, height * 5 / 12, width / 8, height / 6);
    glClearBufferfv(GL_COLOR, 0, (const float[]){0, 0.8f, 0.2f, 1});
    glDisable(GL_SCISSOR_TEST);
}

int main(void) {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE); /* macOS gives no other core context */
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    GLFWwindow *window = glfwCreateWindow(640, 480, "Afterglow beside glad", NULL, NULL);
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    gladLoadGL(glfwGetProcAddress);

    ag_error error;
    ag_world *world = ag_world_create(NULL);
    ag_gl *gl = ag_gl_create(world, glfwGetProcAddress, &error);
    ag_effect effect = ag_effect_load(world, "love/effect.json", &error);
    if (!gl || !effect.id) {
        fprintf(stderr, "%s\n", error.text);
        return 1;
    }
    ag_spawn(world, effect, NULL);
    ag_camera camera = ag_camera_2d(-320, 320, -240, 240);

    for (double last = glfwGetTime(); !glfwWindowShouldClose(window) && !glfwGetKey(window, GLFW_KEY_ESCAPE);) {
        double now = glfwGetTime();
        ag_update(world, now - last);
        last = now;

        const ag_draw_list *list = ag_build_draw_list(world, &camera);
        glClear(GL_COLOR_BUFFER_BIT);
        ag_gl_draw_orders(gl, list, -INFINITY, 0);
        draw_the_games_square(window);
        ag_gl_draw_orders(gl, list, 0, INFINITY);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    ag_gl_destroy(gl);
    ag_world_destroy(world);
    glfwTerminate();
    return 0;
}
