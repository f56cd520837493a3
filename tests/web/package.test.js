// The package from the tarball: its size here, and in Chromium each function that the modules of page/ export.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { open } from "./browser.js";

const gallery = readdirSync(new URL("../../effects", import.meta.url)).filter((name) => /^\w+\.json$/.test(name));
const { page, complaints } = await open("tests/web/page/index.html");

/** @type {Map<string, string[]>} */
const exported = new Map();
for (const file of ["./loading.js", "./playing.js", "./drawing.js"])
    exported.set(file, await page.evaluate(async (file) => Object.keys(await import(file)), file));

test("the .wasm is at most 300 KB gzipped", (t) => {
    const size = gzipSync(readFileSync(new URL(import.meta.resolve("afterglow/afterglow.wasm")))).length;
    t.diagnostic(`${size} bytes`);
    assert.ok(size <= 300_000);
});

for (const [file, names] of exported) {
    for (const name of names) {
        test(name, async () => {
            complaints.length = 0;
            const call = { file, name, gallery };
            await page.evaluate(async ({ file, name, gallery }) => (await import(file))[name](gallery), call);
            assert.deepEqual(complaints, []);
        });
    }
}
