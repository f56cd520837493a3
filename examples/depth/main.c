/* One world seen by two cameras, and hidden in part by the game's own depth. Run it from examples/. */
#include <GLFW/glfw3.h>
#include <afterglow/afterglow.h>
#include <afterglow/gl.h>
#include <stdio.h>

/* Stands for the game's scene: a wall across z = 0. It is in old-style GL to be short, so not for macOS. */
static void draw_wall(const ag_camera *camera) {
    glMatrixMode(GL_PROJECTION);
    glLoadMatrixf(camera->projection);
    glMatrixMode(GL_MODELVIEW);
    glLoadMatrixf(camera->view);
    glEnable(GL_DEPTH_TEST);
    glColor3f(0, 0.8f, 0.2f);
    glRectf(-3, -2, 0, 2);
}

static void draw_view(ag_world *world, ag_gl *gl, const float eye[3], int x, int width, int height) {
    ag_camera camera = ag_camera_3d(eye, (const float[]){0, 0, 0}, 45, (float)width / (float)height, 0.1f, 100);
    glViewport(x, 0, width, height);
    draw_wall(&camera);
    ag_gl_draw(gl, ag_build_draw_list(world, &camera)); /* after all that is solid */
}

int main(void) {
    glfwInit();
    GLFWwindow *window = glfwCreateWindow(960, 480, "Afterglow in 3D", NULL, NULL);
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);

    ag_error error;
    ag_world *world = ag_world_create(NULL);
    ag_gl *gl = ag_gl_create(world, glfwGetProcAddress, &error);
    ag_effect effect = ag_effect_load(world, "depth/effect.json", &error);
    if (!gl || !effect.id) {
        fprintf(stderr, "%s\n", error.text);
        return 1;
    }
    ag_spawn(world, effect, NULL);

    for (double last = glfwGetTime(); !glfwWindowShouldClose(window) && !glfwGetKey(window, GLFW_KEY_ESCAPE);) {
        double now = glfwGetTime();
        ag_update(world, now - last); /* once, however many cameras there are */
        last = now;

        int width, height;
        glfwGetFramebufferSize(window, &width, &height);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        draw_view(world, gl, (const float[]){0, 4, 8}, 0, width / 2, height);
        draw_view(world, gl, (const float[]){0, 4, -8}, width / 2, width / 2, height);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    ag_gl_destroy(gl);
    ag_world_destroy(world);
    glfwTerminate();
    return 0;
}
