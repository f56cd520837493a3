#include "tuner/ui_versions.h"

#include "tuner/font.h"

#include <algorithm>
#include <backends/imgui_impl_opengl3.h>

namespace {

void add_font(float pixels, const ImWchar *ranges) {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15f;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char *>(font_bytes), font_byte_count, pixels, &config,
                                               ranges);
}

} // namespace

#if IMGUI_VERSION_NUM >= 19200

/* It makes each glyph when it is first needed, at the display's scale. */
void load_font(float) {
    if (ImGui::GetIO().Fonts->Fonts.empty()) {
        add_font(font_size, nullptr);
    }
}

#else

void load_font(float scale) {
    static const ImWchar ranges[] = {0x20, 0x52f, 0x2010, 0x2027, 0x2190, 0x2195, 0x25a0, 0x25cf, 0};
    ImGui::GetIO().Fonts->Clear();
    add_font(font_size * scale, ranges);
    ImGui::GetIO().FontGlobalScale = 1 / scale;
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
}

#endif

#if IMGUI_VERSION_NUM >= 19140

/* GLFW's back end exports this, but leaves it out of its header. */
ImGuiKey ImGui_ImplGlfw_KeyToImGuiKey(int keycode, int scancode);

void pass_input(const ui_input &input) {
    ImGuiIO &io = ImGui::GetIO();
    io.ConfigInputTrickleEventQueue = false; /* the window has spread the events over frames already */
    io.AddKeyEvent(io.ConfigMacOSXBehaviors ? ImGuiMod_Super : ImGuiMod_Ctrl, input.control);
    io.AddKeyEvent(ImGuiMod_Shift, input.shift);
    for (int key = 0; key < UI_KEY_COUNT; key++) {
        io.AddKeyEvent(ImGui_ImplGlfw_KeyToImGuiKey(key, 0), input.keys[key]);
    }
    io.AddMousePosEvent(input.mouse[0], input.mouse[1]);
    io.AddMouseWheelEvent(0, input.wheel);
    for (int button = 0; button < 3; button++) {
        io.AddMouseButtonEvent(button, input.buttons[button]);
    }
}

ImTextureID texture_id(unsigned gl_texture) {
    return gl_texture;
}

#else

void pass_input(const ui_input &input) {
    ImGuiIO &io = ImGui::GetIO();
    (io.ConfigMacOSXBehaviors ? io.KeySuper : io.KeyCtrl) = input.control;
    io.KeyShift = input.shift;
    std::copy_n(input.keys, UI_KEY_COUNT, io.KeysDown);
    io.MousePos = {input.mouse[0], input.mouse[1]};
    io.MouseWheel = input.wheel;
    std::copy_n(input.buttons, 3, io.MouseDown);
}

ImTextureID texture_id(unsigned gl_texture) {
    return reinterpret_cast<ImTextureID>(static_cast<uintptr_t>(gl_texture));
}

#endif
