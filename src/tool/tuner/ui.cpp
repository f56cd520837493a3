#include "tuner/ui.h"

#include "tuner/ui_versions.h"

#include <algorithm>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>
#include <imgui_internal.h>
#include <string>
#include <vector>

namespace {

struct {
    ui_observer *observe;
    void *user;
    std::vector<std::string> scopes;
    float scale;
    ui_cursor cursor;
    ImGuiID typing_in;
    std::string typed;
    void (*draw)(void *user);
} state;

ImVec4 vector_of(uint32_t color) {
    auto part = [color](int shift) { return static_cast<float>(color >> shift & 255) / 255; };
    return {part(24), part(16), part(8), part(0)};
}

ImU32 packed(uint32_t color) {
    return ImGui::GetColorU32(vector_of(color));
}

float width_of(float width) {
    return width > 0 ? width : std::max(8.0f, ImGui::GetContentRegionAvail().x + width);
}

std::string hidden(const char *id, float width) {
    ImGui::SetNextItemWidth(width_of(width));
    return std::string("##") + id;
}

ui_rect last_rect() {
    return {ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y, ImGui::GetItemRectSize().x,
            ImGui::GetItemRectSize().y};
}

bool observed(const char *id, bool result) {
    ui_name(id, last_rect());
    return result;
}

void set_theme() {
    ImGuiStyle &style = ImGui::GetStyle();
    auto paint = [&style](uint32_t color, std::initializer_list<ImGuiCol> parts) {
        for (ImGuiCol part : parts) {
            style.Colors[part] = vector_of(color);
        }
    };
    paint(UI_TEXT, {ImGuiCol_Text});
    paint(UI_DIM, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
    paint(UI_WELL, {ImGuiCol_FrameBg, ImGuiCol_ChildBg});
    paint(0x262a38ff, {ImGuiCol_PopupBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
    paint(0x2d3242ff, {ImGuiCol_Button});
    paint(0x3c4358ff, {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab, ImGuiCol_Border});
    paint(0x4b546eff, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrabHovered});
    paint(0xffb45430, {ImGuiCol_Header});
    paint(0xffb45470, {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_TextSelectedBg});
    paint(UI_ACCENT, {ImGuiCol_CheckMark});
    paint(0x00000090, {ImGuiCol_ModalWindowDimBg});
    paint(0, {ImGuiCol_ScrollbarBg});
    style.WindowPadding = {12, 9};
    style.FramePadding = {7, (UI_ROW - font_size) / 2};
    style.ItemSpacing = style.ItemInnerSpacing = {UI_GAP, UI_GAP};
    style.FrameRounding = style.GrabRounding = style.ChildRounding = style.PopupRounding = 4;
    style.WindowBorderSize = 0;
    style.WindowMinSize = {1, 1};
    style.ScrollbarSize = 10;
    style.GrabMinSize = 8;
    style.DisabledAlpha = 0.35f;
}

} // namespace

/* GLFW's back end gives the key numbers and the clipboard; input comes through ui_begin_frame. */
void ui_open(void *glfw_window, ui_observer *observe, void *user) {
    state.observe = observe;
    state.user = user;
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigDragClickToInputText = true;
    set_theme();
    ImGui_ImplGlfw_InitForOpenGL(static_cast<GLFWwindow *>(glfw_window), false);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    ImGui_ImplOpenGL3_NewFrame();
}

void ui_close() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void ui_begin_frame(const ui_input *input) {
    ImGuiIO &io = ImGui::GetIO();
    if (input->scale != state.scale) {
        load_font(input->scale);
        state.scale = input->scale;
    }
    io.DisplaySize = {input->width, input->height};
    io.DisplayFramebufferScale = {input->scale, input->scale};
    io.DeltaTime = std::max(input->seconds, 1e-4f);
    pass_input(*input);
    /* A number's field would drop a decimal comma, and so read 1,5 as 15. */
    bool in_number = ImGui::TempInputIsActive(ImGui::GetActiveID()) && ImGui::GetActiveID() != 0;
    for (int i = 0; i < input->typed_count; i++) {
        io.AddInputCharacter(in_number && input->typed[i] == ',' ? '.' : input->typed[i]);
    }
    state.cursor = UI_ARROW;
    ImGui::NewFrame();
    ImGui::PushItemFlag(edit_while_typing, true);
}

ui_cursor ui_end_frame() {
    ImGui::PopItemFlag();
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    return ImGui::GetMouseCursor() == ImGuiMouseCursor_TextInput ? UI_TYPING : state.cursor;
}

void ui_set_cursor(ui_cursor shape) {
    state.cursor = shape;
}

uint32_t ui_gesture() {
    return ImGui::GetActiveID();
}

bool ui_is_held(const char *id) {
    return ImGui::GetActiveID() == ImGui::GetID((std::string("##") + id).c_str());
}

void ui_end_gesture() {
    ImGui::ClearActiveID();
}

bool ui_wants_keys() {
    return ImGui::GetIO().WantTextInput;
}

void ui_focus_next() {
    ImGui::SetKeyboardFocusHere();
}

bool ui_has_popup() {
    return !GImGui->OpenPopupStack.empty();
}

void ui_close_popups() {
    if (ui_has_popup() && !ImGui::GetTopMostPopupModal()) {
        ImGui::ClosePopupToLevel(0, true);
    }
}

void ui_begin_panel(const char *id, ui_rect rect, uint32_t fill) {
    ImGuiWindowFlags flags = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                             ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav;
    if (!fill) {
        flags |= ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBringToFrontOnFocus;
    }
    ImGui::SetNextWindowPos({rect.x, rect.y});
    ImGui::SetNextWindowSize({rect.width, rect.height});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, vector_of(fill));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, fill ? ImGui::GetStyle().WindowPadding : ImVec2());
    ImGui::Begin(id, nullptr, flags);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    state.scopes.emplace_back(id);
}

void ui_end_panel() {
    state.scopes.pop_back();
    ImGui::End();
}

void ui_begin_list(const char *id, float height) {
    ImGui::BeginChild(id, {0, height});
    state.scopes.emplace_back(id);
}

void ui_end_list() {
    state.scopes.pop_back();
    ImGui::EndChild();
}

void ui_push(const char *id) {
    state.scopes.emplace_back(id);
    ImGui::PushID(id);
}

void ui_push_index(int index) {
    ui_push(std::to_string(index).c_str());
}

void ui_pop() {
    state.scopes.pop_back();
    ImGui::PopID();
}

void ui_same_line() {
    ImGui::SameLine();
}

void ui_column(float x) {
    ImGui::SameLine(x + (x < 0 ? ImGui::GetWindowContentRegionMax().x : ImGui::GetWindowContentRegionMin().x));
}

void ui_indent(float amount) {
    amount > 0 ? ImGui::Indent(amount) : ImGui::Unindent(-amount);
}

void ui_space(float height) {
    ImGui::Dummy({0, height});
}

float ui_room() {
    return ImGui::GetContentRegionAvail().x;
}

float ui_room_below() {
    return ImGui::GetContentRegionAvail().y;
}

void ui_scroll_by(float points) {
    ImGui::SetScrollY(ImGui::GetScrollY() + points);
}

void ui_scroll_here() {
    ImGui::ScrollToItem(ImGuiScrollFlags_KeepVisibleEdgeY);
}

void ui_begin_faint(bool disabled) {
    ImGui::BeginDisabled(disabled);
}

void ui_end_faint() {
    ImGui::EndDisabled();
}

void ui_open_popup(const char *id) {
    ImGui::OpenPopup(id);
}

bool ui_begin_popup(const char *id) {
    return ImGui::BeginPopup(id, ImGuiWindowFlags_NoMove);
}

bool ui_begin_dialog(const char *id, bool open) {
    if (open && !ImGui::IsPopupOpen(id)) {
        ImGui::OpenPopup(id);
    }
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowSize({500, 0});
    if (!ImGui::BeginPopupModal(id, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) {
        return false;
    }
    if (!open) {
        ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }
    return open;
}

void ui_end_popup() {
    ImGui::EndPopup();
}

void ui_text(uint32_t color, const char *text) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextColored(vector_of(color), "%s", text);
}

void ui_label(uint32_t color, const char *text, float width) {
    ImGui::Dummy({width_of(width), UI_ROW});
    ui_print_in(last_rect(), 0, color, text);
}

void ui_paragraph(uint32_t color, const char *text) {
    ImGui::PushTextWrapPos();
    ImGui::TextColored(vector_of(color), "%s", text);
    ImGui::PopTextWrapPos();
}

void ui_heading(const char *text) {
    ImVec2 at = ImGui::GetCursorScreenPos();
    ui_line(at.x, at.y + 3, at.x + ui_room(), at.y + 3, UI_LINE, 1);
    ui_space(3);
    ui_text(UI_ACCENT, text);
}

void ui_tip(const char *text) {
    if (ImGui::IsItemHovered() && !ImGui::IsAnyItemActive() &&
        (ImGui::GetItemID() == 0 || GImGui->HoveredIdTimer > 0.4f)) {
        ui_tip_now(text);
    }
}

void ui_tip_now(const char *text) {
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(340);
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
    ImGui::PopStyleVar();
}

bool ui_button(const char *id, const char *text, float width, bool lit) {
    ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(lit ? ImGuiCol_Header : ImGuiCol_Button));
    bool clicked = ImGui::Button(hidden(id, width).c_str(), {width_of(width), UI_ROW});
    ImGui::PopStyleColor();
    ui_print_in(last_rect(), 0.5f, lit ? UI_ACCENT : UI_TEXT, text);
    return observed(id, clicked);
}

bool ui_row(const char *id, const char *text, const char *note, float width, bool selected) {
    ImGui::PushStyleColor(ImGuiCol_Button, selected ? ImGui::GetStyleColorVec4(ImGuiCol_Header) : ImVec4());
    bool clicked = ImGui::Button(hidden(id, width).c_str(), {width_of(width), UI_ROW});
    ImGui::PopStyleColor();
    ui_rect rect = last_rect();
    rect = {rect.x + 7, rect.y, rect.width - 14, rect.height};
    ui_print_in(rect, 1, UI_DIM, note);
    rect.width -= ImGui::CalcTextSize(note).x + (*note ? UI_GAP : 0);
    ui_print_in(rect, 0, selected ? UI_ACCENT : UI_TEXT, text);
    return observed(id, clicked);
}

bool ui_menu_item(const char *text, bool ticked) {
    bool clicked = ui_row(text, text, "", std::max(170.0f, ImGui::CalcTextSize(text).x + 20), ticked);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - UI_GAP);
    if (clicked) {
        ImGui::CloseCurrentPopup();
    }
    return clicked;
}

bool ui_checkbox(const char *id, bool *value) {
    return observed(id, ImGui::Checkbox(hidden(id, UI_ROW).c_str(), value));
}

bool ui_begin_combo(const char *id, const char *text, float width) {
    if (ui_button(id, "", width, false)) {
        ImGui::OpenPopup(id);
    }
    ui_rect rect = last_rect();
    float right = rect.x + rect.width - (*text ? 11 : rect.width / 2);
    float middle = rect.y + rect.height / 2;
    ui_print_in({rect.x + 7, rect.y, std::max(0.0f, rect.width - 24), rect.height}, 0, UI_TEXT, text);
    ImGui::GetWindowDrawList()->AddTriangleFilled({right - 4, middle - 2}, {right + 4, middle - 2}, {right, middle + 3},
                                                  packed(UI_DIM));
    return ui_begin_popup(id);
}

bool ui_drag(const char *id, float *value, float speed, const float limits[2], const char *format, float width) {
    return observed(id, ImGui::DragFloat(hidden(id, width).c_str(), value, speed, limits[0], limits[1], format,
                                         clamp_typed_numbers));
}

bool ui_slider(const char *id, float *value, const float limits[2], const char *format, float width) {
    return observed(id, ImGui::SliderFloat(hidden(id, width).c_str(), value, limits[0], limits[1], format));
}

bool ui_swatch(const char *id, float color[4]) {
    constexpr float width = 240;
    constexpr float bar = UI_ROW + UI_GAP;
    ImGuiColorEditFlags flags = ImGuiColorEditFlags_AlphaPreviewHalf | ImGuiColorEditFlags_NoTooltip;
    if (observed(id, ImGui::ColorButton(hidden(id, UI_ROW).c_str(), {color[0], color[1], color[2], color[3]}, flags))) {
        ImGui::OpenPopup(id);
    }
    if (!ui_begin_popup(id)) {
        return false;
    }
    ImVec2 at = ImGui::GetCursorScreenPos();
    ui_name("shade", {at.x, at.y, width - 2 * bar, width - 2 * bar});
    ui_name("hue", {at.x + width - 2 * bar + UI_GAP, at.y, UI_ROW, width - 2 * bar});
    ui_name("alpha", {at.x + width - UI_ROW, at.y, UI_ROW, width - 2 * bar});
    flags = ImGuiColorEditFlags_AlphaBar | ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
            ImGuiColorEditFlags_DisplayRGB | ImGuiColorEditFlags_NoOptions;
    bool changed = ImGui::ColorPicker4(hidden("picker", width).c_str(), color, flags);
    ImGui::EndPopup();
    return changed;
}

const char *ui_text_field(const char *id, const char *text, const char *hint, float width, bool live) {
    std::string room(text);
    room.resize(room.size() + 4096);
    std::string label = hidden(id, width);
    ImGuiID self = ImGui::GetID(label.c_str());
    ImGuiInputTextFlags flags = ImGuiInputTextFlags_AutoSelectAll;
    if (observed(id, ImGui::InputTextWithHint(label.c_str(), hint, &room[0], room.size(), flags))) {
        state.typed = room.substr(0, room.find('\0'));
        state.typing_in = self;
    }
    if (state.typing_in != self || (ImGui::IsItemActive() && !live)) {
        return nullptr;
    }
    state.typing_in = 0;
    return state.typed == text ? nullptr : state.typed.c_str();
}

ui_area ui_last_area() {
    const ImGuiIO &io = ImGui::GetIO();
    bool hovered = ImGui::IsItemHovered();
    bool active = ImGui::IsItemActive();
    return {last_rect(),
            {io.MousePos.x, io.MousePos.y},
            {io.MouseDelta.x, io.MouseDelta.y},
            hovered ? io.MouseWheel : 0,
            hovered,
            ImGui::IsItemClicked(ImGuiMouseButton_Left),
            active && io.MouseDown[0],
            active && (io.MouseDown[1] || io.MouseDown[2]),
            hovered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left),
            ImGui::IsItemClicked(ImGuiMouseButton_Right),
            {io.MousePos.x - io.MouseClickedPos[0].x, io.MousePos.y - io.MouseClickedPos[0].y},
            ImGui::IsItemDeactivated() && io.MouseReleased[0]};
}

ui_area ui_canvas(const char *id, float width, float height) {
    ImGui::InvisibleButton(id, {width_of(width), std::max(1.0f, height)}, ImGuiButtonFlags_MouseButtonMask_);
    ui_name(id, last_rect());
    return ui_last_area();
}

void ui_name(const char *id, ui_rect rect) {
    const ImGuiWindow *window = ImGui::GetCurrentWindowRead();
    if (state.observe && !window->Hidden && window->ClipRect.Contains({rect.x + 1, rect.y + rect.height / 2})) {
        std::string path;
        for (const std::string &scope : state.scopes) {
            path += scope[0] == '#' ? "" : scope + "/";
        }
        state.observe(state.user, (path + id).c_str(), rect);
    }
}

void ui_begin_clip(ui_rect rect) {
    ImGui::PushClipRect({rect.x, rect.y}, {rect.x + rect.width, rect.y + rect.height}, true);
}

void ui_end_clip() {
    ImGui::PopClipRect();
}

void ui_box(ui_rect rect, uint32_t color, float rounding, float thickness) {
    ImVec2 low(rect.x, rect.y);
    ImVec2 high(rect.x + rect.width, rect.y + rect.height);
    if (thickness > 0) {
        ImGui::GetWindowDrawList()->AddRect(low, high, packed(color), rounding, 0, thickness);
    } else {
        ImGui::GetWindowDrawList()->AddRectFilled(low, high, packed(color), rounding);
    }
}

void ui_polygon(const float *xy, int corners, uint32_t color) {
    ImDrawList *list = ImGui::GetWindowDrawList();
    for (int i = 0; i < corners; i++, xy += 2) {
        list->PathLineTo({xy[0], xy[1]});
    }
    list->PathFillConvex(packed(color));
}

float ui_text_width(const char *text) {
    return ImGui::CalcTextSize(text).x;
}

void ui_fill(ui_rect rect, uint32_t left, uint32_t right) {
    ImGui::GetWindowDrawList()->AddRectFilledMultiColor({rect.x, rect.y}, {rect.x + rect.width, rect.y + rect.height},
                                                        packed(left), packed(right), packed(right), packed(left));
}

void ui_line(float x0, float y0, float x1, float y1, uint32_t color, float thickness) {
    ImGui::GetWindowDrawList()->AddLine({x0, y0}, {x1, y1}, packed(color), thickness);
}

void ui_dot(float x, float y, float radius, uint32_t color) {
    ImGui::GetWindowDrawList()->AddCircleFilled({x, y}, radius, packed(color), 20);
}

void ui_print(float x, float y, uint32_t color, const char *text) {
    ImGui::GetWindowDrawList()->AddText({x, y}, packed(color), text);
}

void ui_image(ui_rect rect, unsigned gl_texture, const float uv[4]) {
    static const float whole[4] = {0, 0, 1, 1};
    uv = uv ? uv : whole;
    ImGui::GetWindowDrawList()->AddImage(texture_id(gl_texture), {rect.x, rect.y},
                                         {rect.x + rect.width, rect.y + rect.height}, {uv[0], uv[1]}, {uv[2], uv[3]});
}

void ui_custom(void (*draw)(void *user), void *user) {
    state.draw = draw;
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddCallback([](const ImDrawList *, const ImDrawCmd *call) { state.draw(call->UserCallbackData); }, user);
    list->AddCallback(ImDrawCallback_ResetRenderState, nullptr);
}

void ui_print_in(ui_rect rect, float align, uint32_t color, const char *text) {
    float x = rect.x + std::max(0.0f, (rect.width - ImGui::CalcTextSize(text).x) * align);
    ImVec4 clip(rect.x, rect.y, rect.x + rect.width, rect.y + rect.height);
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, {x, rect.y + (rect.height - font_size) / 2}, packed(color), text,
                                        nullptr, 0, &clip);
}
