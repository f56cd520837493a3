/* The field for expressions. Dear ImGui cannot wrap what is being typed, so spaces stand in for its line breaks. */
#include "tuner/ui.h"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <imgui.h>
#include <imgui_internal.h>
#include <string>
#include <vector>

namespace {

constexpr size_t most_offers = 8;
constexpr size_t room_to_type = 4096;
constexpr float offer_width = 190;
constexpr float offer_height = 20;

/* Of the one field that is being typed in. */
struct {
    ImGuiID id;
    std::string text, picked;
    std::vector<std::string> offers;
    ImVec2 list_at;
    bool is_new;
} typing;

struct field {
    const char *const *names;
    int name_count;
    float room; /* for a line */
};

/* The length stays, so the caret and the selection do too. Returns the number of lines. */
int wrap(char *text, float room) {
    int lines = 1;
    char *line = text;
    char *last_space = nullptr;
    for (char *at = text; *at; at++) {
        if (*at == ' ' || *at == '\n') {
            *at = ' ';
            last_space = at;
        } else if (last_space && ImGui::CalcTextSize(line, at + 1).x > room) {
            *last_space = '\n';
            line = last_space + 1;
            last_space = nullptr;
            lines++;
        }
    }
    return lines;
}

int word_start(const char *text, int end) {
    while (end > 0 && (std::isalnum(static_cast<unsigned char>(text[end - 1])) || text[end - 1] == '_')) {
        end--;
    }
    return end;
}

/* With no word begun, the first names are offered wherever a value can come. */
void find_offers(const field &self, const ImGuiInputTextCallbackData &data) {
    int start = word_start(data.Buf, data.CursorPos);
    std::string word(data.Buf + start, data.Buf + data.CursorPos);
    int before = start;
    while (before > 0 && std::isspace(static_cast<unsigned char>(data.Buf[before - 1]))) {
        before--;
    }
    bool takes_value = before == 0 || std::strchr("+-*/%(,<>=!?:&|^[", data.Buf[before - 1]);
    typing.offers.clear();
    for (int i = 0; i < self.name_count && takes_value && typing.offers.size() < most_offers; i++) {
        if (word != self.names[i] && std::strncmp(self.names[i], word.c_str(), word.size()) == 0) {
            typing.offers.emplace_back(self.names[i]);
        }
    }
}

int follow_typing(ImGuiInputTextCallbackData *data) {
    const field &self = *static_cast<const field *>(data->UserData);
    if (typing.is_new && !std::strchr(data->Buf, '\n')) {
        data->SelectAll();
        data->CursorPos = data->BufTextLen;
        ImGui::GetInputTextState(typing.id)->SelectedAllMouseLock = true;
    }
    typing.is_new = false;
    if (data->EventFlag == ImGuiInputTextFlags_CallbackCompletion && !typing.offers.empty()) {
        typing.picked = typing.offers[0];
    }
    if (!typing.picked.empty()) {
        int end = data->HasSelection() ? std::max(data->SelectionStart, data->SelectionEnd) : data->CursorPos;
        int start =
            data->HasSelection() ? std::min(data->SelectionStart, data->SelectionEnd) : word_start(data->Buf, end);
        data->DeleteChars(start, end - start);
        data->InsertChars(start, typing.picked.c_str());
        data->CursorPos = data->SelectionStart = data->SelectionEnd = start + static_cast<int>(typing.picked.size());
        ImGui::GetInputTextState(typing.id)->SelectedAllMouseLock = true;
        typing.picked.clear();
    }
    std::string before = data->Buf;
    wrap(data->Buf, self.room);
    data->BufDirty |= before != data->Buf;
    typing.text = data->Buf;
    find_offers(self, *data);
    return 0;
}

ui_rect offer_rect(size_t index) {
    return {typing.list_at.x, typing.list_at.y + offer_height * static_cast<float>(index), offer_width, offer_height};
}

/* The click is used up, since it would end the typing. */
void take_click() {
    ImGuiIO &io = ImGui::GetIO();
    for (size_t i = 0; i < typing.offers.size() && io.MouseClicked[0]; i++) {
        if (ui_contains(offer_rect(i), &io.MousePos.x)) {
            typing.picked = typing.offers[i];
            io.MouseClicked[0] = false;
        }
    }
}

void draw_offers() {
    const ImGuiIO &io = ImGui::GetIO();
    float height = offer_height * static_cast<float>(typing.offers.size());
    bool fits_below = ImGui::GetItemRectMax().y + height < io.DisplaySize.y;
    typing.list_at = {ImGui::GetItemRectMin().x,
                      fits_below ? ImGui::GetItemRectMax().y : ImGui::GetItemRectMin().y - height};
    ImDrawList *list = ImGui::GetForegroundDrawList();
    for (size_t i = 0; i < typing.offers.size(); i++) {
        ui_rect rect = offer_rect(i);
        ImGuiCol ground = ui_contains(rect, &io.MousePos.x) ? ImGuiCol_HeaderActive : ImGuiCol_HeaderHovered;
        list->AddRectFilled({rect.x, rect.y}, {rect.x + rect.width, rect.y + rect.height}, ImGui::GetColorU32(ground));
        list->AddText({rect.x + 7, rect.y + 2}, ImGui::GetColorU32(ImGuiCol_Text), typing.offers[i].c_str());
        if (i == 0) {
            list->AddText({rect.x + rect.width - 32, rect.y + 2}, ImGui::GetColorU32(ImGuiCol_TextDisabled), "Tab");
        }
        ui_name(("offer " + typing.offers[i]).c_str(), rect);
    }
}

} // namespace

const char *ui_code_field(const char *id, const char *text, const char *const *names, int name_count, float width) {
    std::string label = std::string("##") + id;
    ImGuiID self = ImGui::GetID(label.c_str());
    ImVec2 padding = ImGui::GetStyle().FramePadding;
    width = std::max(8.0f, width > 0 ? width : ui_room() + width);
    field offering = {names, name_count, width - 2 * padding.x - ImGui::GetStyle().ScrollbarSize};
    bool was_typing = typing.id == self;
    std::string room = was_typing ? typing.text : text;
    room.resize(room.size() + room_to_type);
    float height = static_cast<float>(wrap(&room[0], offering.room)) * ImGui::GetFontSize() + 2 * padding.y;
    if (was_typing) {
        take_click();
    }
    ImGuiInputTextFlags flags = ImGuiInputTextFlags_CtrlEnterForNewLine | ImGuiInputTextFlags_CallbackCompletion |
                                (was_typing ? ImGuiInputTextFlags_CallbackAlways : 0);
    ImGui::InputTextMultiline(label.c_str(), &room[0], room.size(), {width, height}, flags, follow_typing, &offering);
    room.resize(room.find('\0'));
    ui_name(id, ui_last_area().rect);
    if (ImGui::GetActiveID() == self) {
        if (!was_typing) {
            typing = {self, room, "", {}, {}, true};
        }
        draw_offers();
        return nullptr;
    }
    if (!was_typing) {
        return nullptr;
    }
    typing.id = 0;
    typing.text = room;
    std::replace(typing.text.begin(), typing.text.end(), '\n', ' ');
    return typing.text == text ? nullptr : typing.text.c_str();
}
