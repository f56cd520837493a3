// Writes the static site to build-web/site.

import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";

const ROOT = "../../..";
const SITE = `${ROOT}/build-web/site`;

/** @param {string} path */
const read = (path) => readFileSync(`${ROOT}/${path}`, "utf8");

/** @param {string} text */
const numbers = (text) => text.split(/[x,]/).map(Number);

/**
 * How `./dev gallery` frames an effect.
 * @param {string} name
 */
function framing(name) {
    const line = new RegExp(`^(?:GALLERY=')?${name} (.*?)'?$`, "m").exec(read("dev"));
    if (!line) throw new Error(`${name} is not in the GALLERY table of dev`);
    const usual = { size: "320x200", zoom: "1", centre: "0,0", camera: "25,18", skip: "0", character: "" };
    const options = Object.fromEntries(
        Object.keys(usual).map((key) => [key, { type: /** @type {const} */ ("string") }]),
    );
    const { values } = parseArgs({ args: line[1].split(" "), options, strict: false });
    const given = { ...usual, ...values };
    return {
        extent: numbers(given.size).map((pixels) => pixels / Number(given.zoom)),
        centre: numbers(given.centre),
        camera: numbers(given.camera),
        skip: Number(given.skip),
        character: given.character.replace("effects/", ""),
        hidesActor: "no-actor" in values,
    };
}

/** @returns {import("./gallery").Entry[]} */
function readGallery() {
    return read("docs/gallery.md")
        .split("\n## ")
        .flatMap((section) =>
            [...section.matchAll(/\[([^\]]+)\]\(\.\.\/effects\/(\w+)\.json\)/g)].map(([, title, name]) => ({
                name,
                title,
                section: section.split("\n")[0],
                dimensions: JSON.parse(read(`effects/${name}.json`)).dimensions ?? 2,
                hasTake: existsSync(`${ROOT}/effects/takes/${name}.jsonl`),
                ...framing(name),
            })),
        );
}

rmSync(SITE, { recursive: true, force: true });
await build({
    entryPoints: ["main.ts", "style.css", "index.html", "logo.svg"],
    outdir: SITE,
    bundle: true,
    minify: true,
    format: "esm",
    target: ["chrome91", "firefox113", "safari16.4"],
    loader: { ".glsl": "text", ".mtl": "text", ".html": "copy", ".svg": "copy" },
    define: { GALLERY: JSON.stringify(readGallery()) },
    logLevel: "warning",
});
cpSync(fileURLToPath(import.meta.resolve("afterglow/afterglow.wasm")), `${SITE}/afterglow.wasm`);
cpSync(`${ROOT}/effects`, `${SITE}/effects`, { recursive: true, filter: (path) => !/\.py$|__pycache__/.test(path) });
cpSync(`${ROOT}/docs/pictures/gallery`, `${SITE}/pictures`, { recursive: true });
