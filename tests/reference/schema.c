/* effects/effect.schema.json, in draft 7, which editors know best. The loader checks more than a schema can. */
#include "reference.h"

#include <stdio.h>
#include <string.h>

/* With ' for ". */
static void put(const char *json) {
    for (; *json; json++)
        putchar(*json == '\'' ? '"' : *json);
}

static void put_words(const char *const *words) {
    for (int i = 0; words[i]; i++) {
        put(i == 0 ? "[" : ", ");
        print_string(words[i]);
    }
    put("]");
}

static void put_number_schema(const char *type, const ag_param_info *param) {
    printf("{\"type\": \"%s\", \"minimum\": ", type);
    print_number(param->min);
    put(", 'maximum': ");
    print_number(param->max);
    put("}");
}

static void put_list_schema(const char *type, const ag_param_info *param, int least, int most) {
    printf("{\"type\": \"array\", \"minItems\": %d, \"maxItems\": %d, \"items\": ", least, most);
    put_number_schema(type, param);
    put("}");
}

static void put_number_or(const char *other, const ag_param_info *param) {
    put("{'anyOf': [");
    put(other);
    put(", ");
    put_number_schema("number", param);
    put("]}");
}

static void put_literal_schema(const ag_param_info *param) {
    switch (param->type) {
    case AG_TYPE_TIME:
        put_number_or("{'$ref': '#/definitions/frames'}", param);
        break;
    case AG_TYPE_SWITCH:
        put_number_or("{'type': 'boolean'}", param);
        break;
    case AG_TYPE_SIZE:
        put("{'anyOf': [");
        put_number_schema("number", param);
        put(", ");
        put_list_schema("number", param, 2, 2);
        put("]}");
        break;
    case AG_TYPE_VECTOR:
    case AG_TYPE_POINT:
        put_list_schema("number", param, 2, 3);
        break;
    case AG_TYPE_COLOR:
        put("{'anyOf': [{'type': 'string', 'format': 'color-hex', 'pattern': '^#([0-9a-fA-F]{2}){3,4}$'}, ");
        put_list_schema("number", param, 3, 4);
        put("]}");
        break;
    case AG_TYPE_VEC4:
        put_list_schema("number", param, 1, 4);
        break;
    default:
        put_number_schema(param->type == AG_TYPE_COUNT ? "integer" : "number", param);
    }
}

/* Parameters of one type and the same limits share their definitions, which are named after the first of them. */
static const ag_param_info *first_alike(const ag_param_info *param) {
    for (int i = 0;; i++) {
        const ag_param_info *other = ag_param_at(i);
        if (other->type == param->type && other->min == param->min && other->max == param->max)
            return other;
    }
}

static void put_name(const char *prefix, const ag_param_info *param) {
    const ag_param_info *first = first_alike(param);
    int kind = 0;
    while (!has_kind(first, kind))
        kind++;
    printf("%s_like_%s_%s", prefix, first->list ? first->list : ag_get_vocabulary()->kinds[kind], first->name);
}

static void put_reference(const char *prefix, const ag_param_info *param) {
    put("{'$ref': '#/definitions/");
    put_name(prefix, param);
    put("'}");
}

static void put_parameter_definitions(const ag_param_info *param) {
    static const char *const ends[] = {"min", "max"};
    put("    '");
    put_name("literal", param);
    put("': ");
    put_literal_schema(param);
    put(",\n    '");
    put_name("keys", param);
    put("': {'items': {'items': [true, ");
    put_reference("literal", param);
    put("]}},\n    '");
    put_name("parameter", param);
    put("': {'anyOf': [");
    put_reference("literal", param);
    put(", {'allOf': [{'$ref': '#/definitions/parameter'}], 'properties': {'value': ");
    put_reference("literal", param);
    for (int i = 0; i < 2; i++) {
        printf(", \"%s\": {\"anyOf\": [", ends[i]);
        put_reference("literal", param);
        put(", {'allOf': [{'$ref': '#/definitions/curve'}], 'properties': {'keys': ");
        put_reference("keys", param);
        put("}}]}");
    }
    put(", 'keys': ");
    put_reference("keys", param);
    put("}}]},\n");
}

static void put_properties(int kind, const char *list);

static void put_value_schema(const ag_param_info *param, int kind) {
    if (param->when != AG_WHEN_LOAD) {
        put("'allOf': [");
        put_reference("parameter", param);
        put("]");
    } else if (param->type == AG_TYPE_FLAG) {
        put("'type': 'boolean'");
    } else if (param->type == AG_TYPE_CHOICE) {
        put("'enum': ");
        put_words(param->choices);
    } else if (param->type == AG_TYPE_GRID) {
        put("'allOf': [");
        put_list_schema("integer", param, 2, 2);
        put("]");
    } else if (param->type == AG_TYPE_LIST) {
        printf("\"type\": \"array\", \"maxItems\": %d, \"items\": ", (int)param->max);
        put_properties(kind, param->name);
    } else if (param->type == AG_TYPE_OBJECT) {
        put("'allOf': [");
        put_properties(kind, param->name);
        put("]");
    } else if (param->type == AG_TYPE_CONSTANTS) {
        put("'type': 'object', 'properties': {'comment': true}, 'additionalProperties': {'anyOf': [");
        put("{'type': ['string', 'number', 'boolean', 'array']}, {'$ref': '#/definitions/parameter'}]}");
    } else {
        put("'type': 'string', 'minLength': 1");
    }
    if (param->type == AG_TYPE_TEXTURE || param->type == AG_TYPE_MESH) {
        put(", 'examples': ");
        put_words(param->type == AG_TYPE_MESH ? ag_get_vocabulary()->meshes : ag_get_vocabulary()->textures);
    }
}

static void put_properties(int kind, const char *list) {
    put("{'type': 'object', 'additionalProperties': false, 'properties': {'comment': true");
    put(list ? "" : ", 'name': true, 'type': true");
    for (int i = 0; ag_param_at(i); i++) {
        const ag_param_info *param = ag_param_at(i);
        if (!has_kind(param, kind) || strcmp(param->list ? param->list : "", list ? list : "") != 0)
            continue;
        printf(",\n      %s\"%s\": {\"description\": ", list ? "  " : "", param->name);
        print_string(param->help);
        if (has_default(param)) {
            put(", 'default': ");
            print_default(param);
        }
        put(", ");
        put_value_schema(param, kind);
        put("}");
    }
    put("}}");
}

// clang-format off
static const char outline[] =
    "{\n"
    "  '$schema': 'http://json-schema.org/draft-07/schema#',\n"
    "  '$comment': 'Generated from src/effect/params.c by ./dev reference.',\n"
    "  'title': 'Afterglow effect',\n"
    "  'type': 'object',\n"
    "  'required': ['version', 'elements'],\n"
    "  'additionalProperties': false,\n"
    "  'properties': {\n"
    "    '$schema': {'type': 'string'},\n"
    "    'version': {'const': 1},\n"
    "    'name': {'type': 'string'},\n"
    "    'comment': true,\n"
    "    'frame_rate': {'description': 'Frames a second, for times such as 5f.', 'default': 60, 'type': 'number', 'minimum': 1, 'maximum': 10000},\n"
    "    'dimensions': {'default': 2, 'enum': [2, 3]},\n"
    "    'constants': {'description': 'Names and defaults for the registers that the game sets.', 'type': 'object', 'properties': {'comment': true}, 'additionalProperties': {'$ref': '#/definitions/constant'}},\n"
    "    'elements': {'type': 'array', 'items': {'$ref': '#/definitions/element'}}\n"
    "  },\n"
    "  'definitions': {\n"
    "    'frames': {'type': 'string', 'pattern': '^([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?f$'},\n"
    "    'constant': {'type': 'object', 'required': ['register'], 'additionalProperties': false, 'properties': {\n"
    "      'comment': true,\n"
    "      'register': {'description': 'c0 to c9, whole or in part: c0.x, c2.xyz, c3.zw.', 'type': 'string', 'pattern': '^c[0-9]([.]([xyzw]{1,4}|[rgba]{1,4}|[stpq]{1,4}))?$'},\n"
    "      'type': {'default': 'float', 'enum': ['float', 'int', 'color']},\n"
    "      'default': {'description': 'Its value until the game sets one.', 'type': ['number', 'boolean', 'string', 'array']},\n"
    "      'range': {'description': 'The ends of its slider; it does not clamp.', 'type': 'array', 'minItems': 2, 'maxItems': 2, 'items': {'type': 'number'}}}},\n"
    "    'curve': {'allOf': [{'$ref': '#/definitions/parameter'}], 'required': ['keys'], 'propertyNames': {'enum': ['keys', 'over', 'ease', 'loop', 'comment']}},\n"
    "    'parameter': {'type': 'object', 'additionalProperties': false,\n"
    "      'dependencies': {'min': ['max'], 'max': ['min'], 'over': ['keys'], 'ease': ['keys'], 'loop': ['keys'], 'bind': ['mode'], 'mode': ['bind']},\n"
    "      'not': {'anyOf': [{'required': ['value', 'min']}, {'required': ['value', 'keys']}, {'required': ['min', 'keys']}]},\n"
    "      'properties': {\n"
    "      'comment': true,\n"
    "      'value': {'description': 'A fixed base.'},\n"
    "      'min': {'description': 'With max, a random base, drawn once for each item. A value or a curve.'},\n"
    "      'max': {'description': 'With min, a random base, drawn once for each item. A value or a curve.'},\n"
    "      'keys': {'description': 'A curve: [at, value] or [at, value, ease], in rising order.', 'type': 'array', 'minItems': 1, 'items': {'type': 'array', 'minItems': 2, 'maxItems': 3, 'items': [{'anyOf': [{'type': 'number'}, {'$ref': '#/definitions/frames'}]}, true, {'$ref': '#/definitions/parameter/properties/ease'}]}},\n"
    "      'over': {'description': 'What the curve follows: life, age, time, a constant or a register.', 'default': 'life', 'type': 'string', 'examples': ['life', 'age', 'time']},\n"
    "      'loop': {'description': 'The curve repeats from 0 to its last key.', 'default': false, 'type': 'boolean'},\n"
    "      'bind': {'description': 'A constant, a register or an expression.', 'type': 'string'},\n"
    "      'latch': {'description': 'An item keeps the bound value from its birth.', 'default': false, 'type': 'boolean'},\n";
// clang-format on

static void put_element_definition(const char *const *kinds) {
    put("    'element': {'type': 'object', 'required': ['name', 'type'], 'properties': {\n"
        "      'name': {'description': 'Unique. Hot reload matches elements by it.', 'type': 'string', 'minLength': "
        "1},\n"
        "      'type': {'enum': ");
    put_words(kinds);
    put("}}, 'allOf': [");
    for (int kind = 0; kinds[kind]; kind++) {
        put(kind == 0 ? "\n" : ",\n");
        put("      {'if': {'required': ['type'], 'properties': {'type': {'const': ");
        printf("\"%s\"}}}, \"then\": {\"$ref\": \"#/definitions/%s\"}}", kinds[kind], kinds[kind]);
    }
    put("]}\n");
}

void print_schema(void) {
    const ag_vocabulary *words = ag_get_vocabulary();
    put(outline);
    put("      'mode': {'description': 'How the bound value meets the base.', 'enum': ");
    put_words(words->modes);
    put("},\n      'ease': {'description': 'The way from each key to the next.', 'default': 'linear', 'anyOf': "
        "[{'enum': ");
    put_words(words->eases);
    put("}, {'description': 'Its slopes at its start and its end.', 'type': 'array', 'minItems': 2, 'maxItems': 2, "
        "'items': {'type': 'number', 'minimum': -1000, 'maximum': 1000}}]}}},\n");
    for (int i = 0; ag_param_at(i); i++)
        if (ag_param_at(i)->when != AG_WHEN_LOAD && first_alike(ag_param_at(i)) == ag_param_at(i))
            put_parameter_definitions(ag_param_at(i));
    for (int kind = 0; words->kinds[kind]; kind++) {
        printf("    \"%s\": ", words->kinds[kind]);
        put_properties(kind, NULL);
        put(",\n");
    }
    put_element_definition(words->kinds);
    put("  }\n}\n");
}
