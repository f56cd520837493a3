/* A dash trail behind a hero. Run it from the folder that holds effects/, then edit the effect and save. */
#include <GLFW/glfw3.h>
#include <afterglow/afterglow.h>
#include <afterglow/gl.h>
#include <math.h>
#include <stdio.h>

static void print(void *user, const ag_error *report) {
    (void)user;
    fprintf(stderr, "%s\n", report->text);
}

int main(void) {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE); /* macOS gives no other core context */
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    GLFWwindow *window = glfwCreateWindow(960, 360, "Afterglow", NULL, NULL);
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);

    ag_error error;
    ag_world *world = ag_world_create(NULL);
    ag_gl *gl = ag_gl_create(world, glfwGetProcAddress, &error);
    ag_asset hero = ag_sheet_load(world, "effects/art/hero.json", &error);
    ag_effect dash = ag_effect_load(world, "effects/dash_trail.json", &error);
    if (!gl || !hero.id || !dash.id) {
        print(NULL, &error);
        return 1;
    }
    ag_watch(world, print, NULL);
    ag_constant power = ag_constant_find(world, dash, "power");
    ag_instance trail = ag_spawn(world, dash, NULL);
    ag_camera camera = ag_camera_2d(-160, 160, -40, 80);
    ag_pose pose = ag_default_pose();

    for (double last = glfwGetTime(); !glfwWindowShouldClose(window) && !glfwGetKey(window, GLFW_KEY_ESCAPE);) {
        double now = glfwGetTime();
        float speed = (float)cos(now * 2);
        ag_sheet_pose(world, hero, ag_sheet_animate(world, hero, "run", now), NULL, &pose);
        pose.position[0] = (float)sin(now * 2) * 130;
        pose.scale[0] = speed < 0 ? -1 : 1;

        ag_set_float(world, trail, power, fabsf(speed));
        ag_set_pose(world, trail, &pose);
        ag_update(world, now - last);
        last = now;

        glClear(GL_COLOR_BUFFER_BIT);
        ag_gl_draw(gl, ag_build_draw_list(world, &camera)); /* a game would draw its hero next */
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    ag_gl_destroy(gl);
    ag_world_destroy(world);
    glfwTerminate();
    return 0;
}
