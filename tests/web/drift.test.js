// Holds the binding's functions, structs and enums to the headers, as the compiler reads those.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import * as layout from "./node_modules/afterglow/dist/layout.js";
import * as types from "./node_modules/afterglow/dist/struct.js";

/** A game's calls that the package does without. docs/web.md says so. */
const LEFT_OUT = `ag_watch ag_register ag_set_float ag_set_ints ag_record_start ag_record_stop
    ag_get_assets ag_get_mesh_parts ag_build_draw_list ag_find_batch ag_build_triangles ag_get_allocator ag_report
    ag_gl_draw`.split(/\s+/);

/** @typedef {{id: string, kind: string, name: string, type: {qualType: string}, inner?: Node[]}} Node */

/** @param {string} path */
const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** @param {string[]} headers @param {string} source @param {string[]} options */
function compile(headers, source, ...options) {
    const input = headers.map((name) => `#include <afterglow/${name}.h>\n`).join("") + source;
    const command = ["-fsyntax-only", "-I", inRepository("include"), ...options, "-xc", "-"];
    return execFileSync("emcc", command, { input, encoding: "utf8", maxBuffer: 1 << 28 });
}

/** @param {string[]} headers @returns {Node[]} */
const parse = (headers) => JSON.parse(compile(headers, "", "-Xclang", "-ast-dump=json")).inner;

const HEADERS = ["afterglow", "gl", "tools"];
const declarations = parse(HEADERS);

/** @param {Node} node @param {string} kind */
const partsOf = (node, kind) => node.inner?.filter((part) => part.kind === kind) ?? [];

/** @param {string} kind @param {string} name */
function find(kind, name) {
    const found = declarations.filter((node) => node.kind === kind && node.name === name).pop();
    assert.ok(found, `the headers have no ${name}`);
    return found;
}

/** @param {string} name */
const snakeCase = (name) => name.replace(/[A-Z\d]/g, (letter) => `_${letter.toLowerCase()}`);

/** @param {string} type */
const scriptType = (type) => (type.includes("*") ? "Pointer" : type.replace("_Bool", "bool"));

const HANDLES = ["ag_effect", "ag_instance", "ag_constant", "ag_asset"];

/** As src/web/afterglow.d.ts must write it. @param {Node} node */
function signature(node) {
    const result = node.type.qualType.split("(")[0].trim();
    const parameters = partsOf(node, "ParmVarDecl").map(({ name, type }) => `${name}:${scriptType(type.qualType)}`);
    return /^ag_\w+$/.test(result) && !HANDLES.includes(result)
        ? `(${[`${result}:Pointer`, ...parameters].join()}):void`
        : `(${parameters.join()}):${scriptType(result)}`;
}

const declared = readFileSync(inRepository("src/web/afterglow.d.ts"), "utf8").replace(/\s|,(?=\s*\))/g, "");
const bound = new Map([...declared.matchAll(/[;{]_(ag_\w+)([^;]+)/g)].map(([, name, rest]) => [name, rest]));

test("each function is declared as in its header", () => {
    for (const [name, written] of bound) assert.equal(name + written, name + signature(find("FunctionDecl", name)));
});

test("each of a game's functions is bound, or known to be left out", () => {
    const names = parse(["afterglow", "gl"]).flatMap((node) => (node.kind === "FunctionDecl" ? node.name : []));
    assert.deepEqual(names.filter((name) => !bound.has(name)).sort(), LEFT_OUT.sort());
});

test("each enum has the headers' values in their order", () => {
    for (const [name, words] of Object.entries(layout.enums)) {
        const constants = partsOf(find("EnumDecl", name), "EnumConstantDecl");
        const values = constants.map((constant) => constant.name.replace(/.*_/, "").toLowerCase());
        assert.deepEqual(words, values, name);
        assert.ok(!constants.some((constant) => constant.inner?.some(({ kind }) => kind.endsWith("Expr"))), name);
    }
});

/** The C types that each of the binding's stands for. The others are arrays, enums and structs. */
const C_TYPES = new Map(
    /** @type {[unknown, RegExp][]} */ ([
        [types.float, /^float$/],
        [types.int, /^int$/],
        [types.bool, /^(_Bool|bool)$/],
        [types.uint32, /^(uint32_t|size_t|uintptr_t|ag_asset|ag_lanes_choice)$/],
        [types.uint64, /^uint64_t$/],
        [types.handle64, /^ag_instance$/],
        [types.pointer, /\*/],
        [types.text, /^const char \*$/],
    ]),
);

test("each struct has the headers' fields, types and offsets", () => {
    let source = "";
    for (const [name, struct] of Object.entries(layout)) {
        if (!("fields" in struct)) continue;
        const fields = partsOf(find("RecordDecl", name), "FieldDecl");
        assert.deepEqual(
            Object.keys(struct.fields).map(snakeCase),
            fields.map((field) => field.name),
        );
        Object.values(struct.fields).forEach((type, i) => {
            const field = fields[i];
            assert.match(field.type.qualType, C_TYPES.get(type) ?? /^ag_|^(float|uint8_t|uint16_t|char)\[/, field.name);
            source += `_Static_assert(offsetof(${name}, ${field.name}) == ${Object.values(struct.offsets)[i]} &&
                sizeof((${name} *)0)->${field.name} == ${type.size} && sizeof(${name}) == ${struct.size}, "");\n`;
        });
    }
    assert.ok(source);
    compile(HEADERS, source);
});

test("the package has the library's version", () => {
    const { version } = JSON.parse(readFileSync(inRepository("src/web/package.json"), "utf8"));
    assert.ok(readFileSync(inRepository("include/afterglow/types.h"), "utf8").includes(`AG_VERSION "${version}"`));
});
