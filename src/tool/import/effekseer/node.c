#include "import/effekseer/node.h"

#include <math.h>

#define LARGEST 1e7
#define MOST_ENTRIES 1000

float read_number(const xml *parent, const char *path, float otherwise) {
    const xml *source = xml_find(parent, path);
    /* One that can have an equation keeps its number a level down. */
    double number = xml_number(source, xml_find(source, "Value") ? "Value" : "", otherwise);
    return (float)fmin(fmax(number, -LARGEST), LARGEST);
}

int read_choice(const xml *parent, const char *path, int otherwise) {
    return (int)read_number(parent, path, (float)otherwise);
}

const xml *find_entry(const xml *list, int number) {
    const xml *entry = list && number >= 0 && number < MOST_ENTRIES ? list->first : NULL;
    for (int i = 0; i < number && entry; i++) {
        entry = entry->next;
    }
    return entry;
}

figure figure_of(const xml *source) {
    double type = xml_number(source, "DrawingValues/Type", SPRITE);
    return type >= SPRITE && type <= TRACK ? (figure)(int)type : NO_FIGURE;
}

bool is_shown(const xml *source) {
    return figure_of(source) != NO_FIGURE && xml_number(source, "IsRendered", 1) != 0;
}

bool has_sound(const xml *source) {
    return xml_number(source, "SoundValues/Type", 0) == 1 && *xml_text(source, "SoundValues/Sound/Wave", "");
}

bool has_content(const xml *source) {
    bool has = is_shown(source) || has_sound(source);
    EACH_XML(child, xml_find(source, "Children")) {
        has = has || has_content(child);
    }
    return has;
}

billboard billboard_of(const node *of) {
    if (of->figure != SPRITE && of->figure != RING) {
        return LIES_FIXED;
    }
    int choice = read_choice(of->shape, "Billboard", of->figure == SPRITE ? FACES_CAMERA : LIES_FIXED);
    bool is_known = choice >= 0 && choice <= FOLLOWS_MOTION;
    return !is_known || (of->figure == RING && (choice == TURNS_ABOUT_Y || choice == FOLLOWS_MOTION))
               ? LIES_FIXED
               : (billboard)choice;
}

const xml *material_setting(const node *of, const char *name) {
    return xml_find(read_choice(of->project->root, "Version", 0) < 3 ? of->shape : of->material, name);
}

int blend_of(const node *of) {
    return read_choice(material_setting(of, "AlphaBlend"), "", BLENDS);
}

int material_of(const node *of) {
    bool is_old = of->project->version < 1.5;
    if (is_old && read_choice(of->material, "Distortion", 0)) {
        return DISTORTS;
    }
    bool was_lit =
        of->project->version < 1.495 && of->figure == MODEL && of->material && read_choice(of->shape, "Lighting", 1);
    return was_lit ? IS_LIT : read_choice(of->material, "Material", 0);
}

const xml *advanced_setting(const node *of, const char *name, const char *older_switch) {
    static const char *const holders[] = {"AdvancedRendererCommonValuesValues", "AdvancedRendererCommonValues2Values",
                                          "DrawingValues"};
    for (int i = 0; i < COUNT_OF(holders); i++) {
        const xml *all = xml_find(of->xml, holders[i]), *group = xml_find(all, name);
        if (read_choice(group, "Enabled", 0) || read_choice(all, older_switch, 0)) {
            return group;
        }
    }
    return NULL;
}

bool is_shaped_by_graph(const node *of) {
    return material_of(of) == HAS_GRAPH && (read_choice(of->material, "CustomData1/CustomData", 0) ||
                                            read_choice(of->material, "CustomData2/CustomData", 0));
}
