#include "import/effekseer/equations.h"

#include <ctype.h>

#define INPUTS 4
#define MOST_NAMES 64
#define LONGEST_SCRIPT 4096
#define LONGEST_FORMULA 150 /* so that 24 of them fit one expression */
#define FIRST_STREAM 100    /* of `rand`, past those of ranges */

typedef struct script {
    const node *of;
    const float *given;
    string_table names;
    buffer meanings[MOST_NAMES][4];
    int draws;
    bool has_failed;
} script;

static const char *skip_spaces(const char *at) {
    return at + strspn(at, " \t\r");
}

/* Reads a name and the component after it, if any. */
static const char *read_name(const char *at, buffer *name, int *component) {
    const char *const axes = "xyzw", *end = at + (*at == '@');
    while (isalnum((unsigned char)*end) || *end == '_') {
        end++;
    }
    buffer_set(name, at, (size_t)(end - at));
    bool has_axis = end[0] == '.' && end[1] && strchr(axes, end[1]);
    *component = has_axis ? (int)(strchr(axes, end[1]) - axes) : *component;
    return has_axis ? end + 2 : end;
}

static void add_meaning(script *s, const char *name, int component, buffer *out) {
    int known = table_find(&s->names, name);
    int input = strncmp(name, "@In", 3) == 0 && strlen(name) == 4 ? name[3] - '0'
                : name[0] == '@' && strlen(name) == 2             ? name[1] - '1'
                                                                  : -1;
    if (known >= 0 && s->meanings[known][component].size > 0) {
        const char *meaning = s->meanings[known][component].data;
        buffer_format(out, strpbrk(meaning, "+-*/%") ? "(%s)" : "%s", meaning);
    } else if (strcmp(name, "@O") == 0 || strcmp(name, "@P") == 0) {
        add_rounded(out, s->given[component]);
    } else if (input >= 0 && input < INPUTS) {
        buffer_format(out, "input%d", input);
        s->of->project->uses_inputs = true;
    } else if (strcmp(name, "@PTime") == 0 || strcmp(name, "@GTime") == 0) {
        buffer_add(out, "time");
        NOTE(s->of, "%s is the time since the node began", name);
    } else if (strcmp(name, "sin") == 0 || strcmp(name, "cos") == 0 || strcmp(name, "step") == 0) {
        buffer_add(out, name);
    } else {
        s->has_failed = true;
    }
}

/* Adds the rest of a line, for one component. */
static void add_arithmetic(script *s, const char *at, int component, int draws, buffer *out) {
    buffer name = {0};
    int depth = 0;
    for (at = skip_spaces(at); *at && *at != '\n' && *at != '\r' && out->size <= LONGEST_FORMULA;) {
        int own = component;
        if (*at != '@' && !isalpha((unsigned char)*at)) {
            depth += (*at == '(') - (*at == ')');
            s->has_failed |= !strchr("0123456789.+-*/%(), \t", *at) || depth < 0;
            buffer_add_bytes(out, at++, 1);
            continue;
        }
        at = read_name(at, &name, &own);
        if (strcmp(name.data, "rand") != 0) {
            add_meaning(s, name.data, own, out);
        } else if (strncmp(at, "()", 2) == 0) {
            buffer_format(out, "random(%d)", FIRST_STREAM + draws++);
            at += 2;
        } else {
            buffer_add(out, "random");
        }
    }
    s->draws = draws;
    s->has_failed |= out->size == 0 || out->size > LONGEST_FORMULA || depth != 0;
    buffer_free(&name);
}

static void run_line(script *s, const char *at) {
    buffer name = {0}, results[4] = {{0}};
    int only = -1, draws = s->draws;
    at = skip_spaces(read_name(at, &name, &only));
    s->has_failed |= *at != '=' || (table_find(&s->names, name.data) < 0 && s->names.count == MOST_NAMES);
    for (int i = 0; i < 4 && !s->has_failed; i++) {
        add_arithmetic(s, at + 1, i, draws, &results[i]);
    }
    table_add(&s->names, name.data);
    for (int i = 0; i < 4; i++) {
        if (!s->has_failed && (only < 0 || only == i)) {
            buffer_set(&s->meanings[table_find(&s->names, name.data)][i], results[i].data, results[i].size);
        }
        buffer_free(&results[i]);
    }
    buffer_free(&name);
}

const char *read_equation(const node *of, const xml *reference, const float given[4], int component, float unit) {
    const xml *equation = find_entry(xml_find(of->project->root, "Dynamic/Equations"), read_choice(reference, "", -1));
    if (!equation) {
        return NULL;
    }
    const char *code = xml_text(equation, "Code", "");
    script s = {of, given, .has_failed = !memchr(code, '\0', LONGEST_SCRIPT)};
    for (const char *at = code; !s.has_failed && *(at += strspn(at, " \t\r\n")); at += strcspn(at, "\n")) {
        run_line(&s, at);
    }
    buffer formula = {0};
    add_meaning(&s, "@O", component, &formula);
    if (unit != 1) {
        buffer_add(&formula, " * ");
        add_rounded(&formula, unit);
    }
    string_table *kept = &of->project->formulas;
    table_add(kept, formula.data);
    const char *result = s.has_failed ? NULL : kept->strings[table_find(kept, formula.data)];
    if (s.has_failed) {
        NOTE(of, "the equation \"%.100s\" is too long or not understood, and is left out",
             xml_text(equation, "Name", ""));
    } else if (strstr(result, "input")) {
        NOTE(of, "what an equation gives follows its inputs at all times, and not only at a birth");
    }
    for (int i = 0; i < 4 * MOST_NAMES; i++) {
        buffer_free(&s.meanings[i / 4][i % 4]);
    }
    table_free(&s.names);
    buffer_free(&formula);
    return result;
}

void add_constants(const project *of, buffer *out) {
    if (!of->uses_inputs && !of->uses_target) {
        return;
    }
    buffer_add(out, ", \"constants\": {");
    for (int i = 0; i < INPUTS && of->uses_inputs; i++) {
        const xml *input = find_entry(xml_find(of->root, "Dynamic/Inputs"), i);
        buffer_format(out, "%s\"input%d\": {\"register\": \"c0.%c\"", i > 0 ? ", " : "", i, "xyzw"[i]);
        buffer_add_member(out, "default", (float[]){read_number(input, "Input", 0)}, 1);
        buffer_add(out, "}");
    }
    if (of->uses_target) {
        const xml *place = xml_find(of->root, "Behavior/TargetLocation");
        float target[] = {read_number(place, "X", 0), read_number(place, "Y", 0), read_number(place, "Z", 0)};
        buffer_format(out, "%s\"target\": {\"register\": \"c1.xyz\"", of->uses_inputs ? ", " : "");
        buffer_add_member(out, "default", target, 3);
        buffer_add(out, "}");
    }
    buffer_add(out, "}");
}
