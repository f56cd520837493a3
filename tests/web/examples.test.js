// The examples, as Vite has built them with the package from the tarball.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { PNG } from "pngjs";
import { open } from "./browser.js";

/** @typedef {(x: number, y: number) => number[]} Picture */

const GREEN = [0x20, 0xc0, 0x40];
const BLUE = [0x20, 0x40, 0xff];

/** @param {number[]} found @param {number[]} wanted @param {string} what */
function assertColor(found, wanted, what) {
    assert.ok(
        wanted.every((value, i) => Math.abs(found[i] - value) <= 3),
        `${what} is ${found.join()}, not ${wanted.join()}`,
    );
}

/** @param {Picture} at @param {number} left @param {number} top */
function assertFlames(at, left, top) {
    const pixels = Array.from({ length: 400 }, (_, i) => at(left + (i % 20), top + Math.floor(i / 20)));
    assert.ok(pixels.filter(([red, , blue]) => red > 180 && blue < 100).length > 100, "no flames");
}

/** @param {Picture} at */
function check2d(at) {
    assertColor(at(10, 10), [0, 0, 0], "the background");
    assertColor(at(160, 160), BLUE, "the halo");
    assertColor(at(240, 195), GREEN, "the square before the halo");
    assertFlames(at, 230, 130);
}

/** @param {Picture} at */
function check3d(at) {
    assertColor(at(240, 310), [0x30, 0x30, 0x30], "the floor");
    assertColor(at(290, 130), BLUE, "the glow");
    assertColor(at(182, 130), GREEN, "the pillar before the glow");
    assertFlames(at, 230, 110);
    const [far, middle, near] = [155, 175, 185].map((y) => at(290, y)[2]);
    assert.ok(far > middle + 30 && middle > near + 30, `the glow does not fade to the floor: ${far} ${middle} ${near}`);
}

/** @param {import("playwright-core").Page} page @param {string} name @returns {Promise<Picture>} */
async function photograph(page, name) {
    await page.waitForLoadState("networkidle");
    await page.evaluate(async () => {
        for (let i = 0; i < 10; i++) await new Promise(requestAnimationFrame);
    });
    const path = fileURLToPath(new URL(`../../build-web/pictures/${name}.png`, import.meta.url));
    const { data, width } = PNG.sync.read(await page.locator("canvas").screenshot({ path }));
    return (x, y) => [...data.subarray((y * width + x) * 4, (y * width + x) * 4 + 3)];
}

async function loseAndRestoreContext() {
    const canvas = document.getElementsByTagName("canvas")[0];
    const extension = canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context");
    extension?.loseContext();
    await new Promise((resolve) => canvas.addEventListener("webglcontextlost", () => setTimeout(resolve, 100)));
    extension?.restoreContext();
    await new Promise((resolve) => canvas.addEventListener("webglcontextrestored", resolve));
}

for (const [name, check] of Object.entries({ three: check3d, pixi: check2d, phaser: check2d })) {
    test(`${name} shows its effect, also after a lost context`, async () => {
        const { page, complaints } = await open(`build-web/examples/${name}.html`);
        const first = await photograph(page, name);
        assert.deepEqual(complaints, []);
        check(first);
        await page.evaluate(loseAndRestoreContext);
        check(await photograph(page, `${name}-restored`));
        await page.close();
    });
}
