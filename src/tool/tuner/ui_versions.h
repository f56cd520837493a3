/* What differs between the versions of Dear ImGui, from 1.86 on. For C++. */
#pragma once

#include "tuner/ui.h"

#include <imgui.h>

constexpr float font_size = 15;

/* Later, AlwaysClamp also holds a number that has no limits at zero. */
#if IMGUI_VERSION_NUM >= 19130
constexpr ImGuiSliderFlags clamp_typed_numbers = ImGuiSliderFlags_ClampOnInput;
#else
constexpr ImGuiSliderFlags clamp_typed_numbers = ImGuiSliderFlags_AlwaysClamp;
#endif

/* Since 1.92.9, a number changes while it is typed only if asked to. */
#if IMGUI_VERSION_NUM >= 19290
constexpr int edit_while_typing = ImGuiItemFlags_LiveEditOnInput;
#else
constexpr int edit_while_typing = 0;
#endif

/* Glyphs are rasterised at the screen's pixels, and laid out in points. */
void load_font(float scale);

/* The mouse and the keys, but not what is typed. */
void pass_input(const ui_input &input);

ImTextureID texture_id(unsigned gl_texture);
