// Uses the built playground as a visitor would, from a sub-path of a plain static server.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { after, type TestContext, test } from "node:test";
import { deflateSync } from "node:zlib";
import type { BrowserContextOptions, Page } from "playwright-core";
import { launch, ROOT, serve } from "./browser";

const PICTURES = `${ROOT}/build-web/site-pictures`;
const PATIENCE = 60_000; // milliseconds
const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

const server = await serve(`${ROOT}/build-web`);
// With no GPU, the page is put together much faster without SwiftShader.
const browser = await launch("--disable-gpu-compositing");
const SITE = `${server.url}site/`;
mkdirSync(PICTURES, { recursive: true });
after(() => browser.close().finally(server.close));

type Color = "red" | "green" | "bright";

function galleryText(name: string): string {
    return readFileSync(`${ROOT}/effects/${name}.json`, "utf8");
}

function linkTo(text: string): string {
    return `#campfire/${deflateSync(text).toString("base64url")}`;
}

/** A square, whose colour and size are constants. */
function square(color: string, more: object = {}): string {
    const constants = {
        side: { register: "c0.x", default: 20, range: [0, 60] },
        paint: { register: "c1", type: "color", default: color },
    };
    const bound = (bind: string) => ({ bind, mode: "replace" });
    const element = { name: "square", type: "billboard", size: bound("side"), color: bound("paint"), ...more };
    return JSON.stringify({ version: 1, constants, elements: [element] }, null, 2);
}

async function opened(page: Page, name: string): Promise<void> {
    await page.locator("#file-name", { hasText: `${name}.json` }).waitFor();
    await page.locator("#status:not(:empty)").waitFor();
}

/** A new visitor. The test fails if the page throws, complains, or asks for anything outside the site. */
async function visit(
    t: TestContext,
    fragment: string,
    options: BrowserContextOptions = {},
    on = browser,
): Promise<Page> {
    const context = await on.newContext({ viewport: { width: 800, height: 560 }, ...options });
    const page = await context.newPage();
    page.setDefaultTimeout(PATIENCE);
    const complaints: string[] = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on(
        "console",
        (message) => /error: |warning: |INVALID|Policy/.test(message.text()) && complaints.push(message.text()),
    );
    page.on(
        "request",
        (request) => request.url().replace("blob:", "").startsWith(SITE) || complaints.push(request.url()),
    );
    t.after(() => context.close().then(() => assert.deepEqual(complaints, [])));
    await page.goto(SITE + fragment);
    await opened(page, fragment.slice(1).split("/")[0]);
    return page;
}

/** How many pixels of the next picture have the colour, and their mean x as a share of its width. */
function find(page: Page, color: Color): Promise<{ count: number; x: number }> {
    return page.evaluate(async (wanted) => {
        await new Promise(requestAnimationFrame);
        const canvas = document.querySelector("canvas") as HTMLCanvasElement;
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", { willReadFrequently: true });
        copy?.drawImage(canvas, 0, 0);
        const pixels = copy?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
        let [count, sum] = [0, 0];
        for (let i = 0; i < pixels.length; i += 4) {
            const [r, g, b] = [pixels[i], pixels[i + 1], pixels[i + 2]];
            const is =
                wanted === "bright" ? Math.max(r, g, b) > 140 : wanted === "red" ? r - g - b > 200 : g - r - b > 200;
            if (is) [count, sum] = [count + 1, sum + ((i / 4) % canvas.width)];
        }
        return { count, x: sum / count / canvas.width };
    }, color);
}

async function until(page: Page, color: Color, holds = (found: { count: number; x: number }) => found.count > 30) {
    for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; ) {
        const found = await find(page, color);
        if (holds(found)) return found;
    }
    assert.fail(`the ${color} pixels never met ${holds}`);
}

async function write(page: Page, text: string): Promise<void> {
    await page.locator(".cm-content").focus();
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.insertText(text);
}

async function downloaded(page: Page): Promise<string> {
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
    return readFileSync(await download.path(), "utf8");
}

test("every effect of the gallery plays, with a control for each constant", async (t) => {
    const names = readdirSync(`${ROOT}/effects`).flatMap((file) => /^(\w+)\.json$/.exec(file)?.[1] ?? []);
    const page = await visit(t, "#heal");
    assert.equal(await page.locator("#gallery a").count(), names.length);
    for (const name of names) {
        await page.click(`#gallery a[href="#${name}"]`);
        await opened(page, name);
        const text = JSON.parse(galleryText(name));
        await page.locator("#title", { hasText: text.name }).waitFor();
        assert.equal(await page.textContent("#status"), "No mistakes.", name);
        assert.deepEqual(await page.locator(".constant:has(input) b").allTextContents(), Object.keys(text.constants));
        // A character is one or two items by itself.
        await page.locator("#items", { hasText: /items ([3-9]|\d\d+) / }).waitFor();
        await until(page, "bright");
    }
});

test("an edit shows, outlives a mistake and a reload, downloads, and can be reset", async (t) => {
    const page = await visit(t, "#campfire");
    await write(page, square("#00ff00"));
    await until(page, "green");

    const broken = square("#ff0000", { opacty: 1 });
    await write(page, broken);
    await page.locator("#status.failed", { hasText: "opacty" }).waitFor();
    assert.equal(await page.textContent(".cm-lintRange-error"), '"opacty"');
    await until(page, "green");

    await page.reload();
    await page.locator("#status.failed", { hasText: "opacty" }).waitFor();
    assert.equal(await downloaded(page), broken);

    await page.click("#reset");
    await page.locator("#status:not(.failed)").waitFor();
    await page.reload();
    await opened(page, "campfire");
    assert.equal(await downloaded(page), galleryText("campfire"));
});

test("an edit may move an effect to 3D", async (t) => {
    const page = await visit(t, "#dash_trail");
    await write(page, JSON.stringify({ ...JSON.parse(square("#00ff00", { size: 2 })), dimensions: 3 }));
    await page.locator("#stage.is-3d").waitFor();
    await until(page, "bright", ({ count }) => count > 1000);
});

test("a slider and a picker set their constants", async (t) => {
    const page = await visit(t, linkTo(square("#00ff00")));
    const small = await until(page, "green");
    await page.getByLabel("side", { exact: true }).fill("40");
    await until(page, "green", ({ count }) => Math.abs(count / small.count - 4) < 0.5);
    await page.getByLabel("paint", { exact: true }).fill("#ff0000");
    await until(page, "red");
});

test("the schema completes keys and values, and explains a key", async (t) => {
    const page = await visit(t, "#campfire");
    const [head, tail] = ['{"version": 1, "elements": [{"name": "a", "type": "particles", ', "}]}"];
    await write(page, head + tail);
    for (let i = 0; i < tail.length; i++) await page.keyboard.press("ArrowLeft");
    await page.keyboard.type('"blen');
    await page.getByRole("option", { name: "blend", exact: true }).click();
    await page.keyboard.type('"add');
    await page.getByRole("option", { name: "additive" }).click();
    assert.equal(await downloaded(page), `${head}"blend": "additive"${tail}`);
    await page.locator(".cm-content").getByText('"blend"').hover();
    const schema = readFileSync(`${ROOT}/effects/effect.schema.json`, "utf8");
    const help = await page.textContent(".cm-help");
    assert(help && schema.includes(help), `"${help}" is not the schema's`);
});

test("a link holds the text, and leaves the visitor's own edits alone", async (t) => {
    const text = square("#00ff00", { comment: "naïve 火 🔥" });
    const author = await visit(t, "#campfire");
    await write(author, text);
    await author.click("#share");
    const { hash } = new URL(await author.locator("dialog[open] #link").inputValue());

    const reader = await visit(t, "#campfire");
    await write(reader, square("#ff0000"));
    await reader.goto(SITE + hash);
    await until(reader, "green");
    assert.equal(await downloaded(reader), text);
    await reader.click('#gallery a[href="#campfire"]');
    await until(reader, "red");
});

test("a link's text and its mistakes stay text", async (t) => {
    const markup = "<img id=made src=logo.svg>";
    const constants = { a: { register: "c0.x", comment: markup } };
    const page = await visit(
        t,
        linkTo(JSON.stringify({ version: 1, name: markup, comment: markup, constants, elements: [] })),
    );
    for (const place of ["#title", "#comment", ".constant small"])
        await page.locator(place, { hasText: markup }).waitFor();
    assert.equal(await page.locator("#made").count(), 0);

    await page.goto(SITE + linkTo(JSON.stringify({ version: 1, [markup]: 1, elements: [] })));
    await page.locator("#status.failed", { hasText: markup }).waitFor();
    await page.hover(".cm-lint-marker-error");
    await page.locator(".cm-diagnostic", { hasText: markup }).waitFor();
    assert.equal(await page.locator("#made").count(), 0);
});

test("a link's file names fetch nothing outside the site", async (t) => {
    const page = await visit(t, "#campfire");
    const outside = `${server.url}outside.png`;
    const names = [outside, outside.replace("http:", ""), "/outside.png", "../../outside.png", "..\\..\\outside.png"];
    for (const texture of [
        ...names,
        "%2e%2e/%2e%2e/outside.png",
        "art/../../../outside.png",
        ".\t./.\t./outside.png",
    ]) {
        await page.goto("about:blank");
        await page.goto(SITE + linkTo(square("#00ff00", { texture })));
        await page.locator("#status.failed", { hasText: "texture" }).waitFor();
    }
    await write(page, JSON.stringify({ $schema: outside, version: 1, elements: [] }));
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.type(',"dim');
    await page.getByRole("option", { name: "dimensions" }).waitFor();
});

test("a damaged or swollen link says so", async (t) => {
    for (const link of [linkTo(square("#00ff00")).slice(0, -20), linkTo(" ".repeat(2 << 20))]) {
        const page = await visit(t, link);
        await page.locator("#status.failed", { hasText: "The link is damaged or too long" }).waitFor();
    }
});

test("keys steer the hero, but not from the editor", async (t) => {
    const page = await visit(t, "#dash_trail");
    await page.locator(".cm-content").press("ArrowLeft");
    assert.equal(await page.getAttribute("#steer", "aria-pressed"), "false");
    await page.click("#canvas");
    await page.keyboard.down("ArrowLeft");
    await page.locator('#steer[aria-pressed="true"]').waitFor();
    await until(page, "bright", ({ x }) => x < 0.08);
    await page.keyboard.up("ArrowLeft");
    await page.keyboard.down("KeyD");
    await until(page, "bright", ({ x }) => x > 0.92);
});

test("in 3D, keys steer the runner, who leaves afterimages, and a drag orbits", async (t) => {
    const page = await visit(t, "#phantom_run");
    await page.click("#steer");
    await page.locator("#items", { hasText: "items 1 " }).waitFor();
    await page.keyboard.down("ArrowRight");
    await until(page, "bright", ({ count, x }) => count > 500 && x < 0.48);
    await page.keyboard.up("ArrowRight");
    await page.click("#pause");
    const box = await page.locator("#canvas").boundingBox();
    assert(box);
    await page.mouse.move(box.x + 20, box.y + box.height / 2);
    await page.mouse.down();
    await page.mouse.move(box.x + 20 + box.height / 2, box.y + box.height / 2); // half a turn
    await until(page, "bright", ({ x }) => x > 0.52);
});

test("it fits a phone, where a thumb steers", async (t) => {
    const page = await visit(t, "#dash_trail", PHONE);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    const stick = await page.locator("#stick").boundingBox();
    assert(stick);
    const touchPoints = [{ x: stick.x + stick.width - 8, y: stick.y + stick.height / 2 }];
    await (await page.context().newCDPSession(page)).send("Input.dispatchTouchEvent", {
        type: "touchStart",
        touchPoints,
    });
    await page.locator('#steer[aria-pressed="true"]').waitFor();
    await until(page, "bright", ({ x }) => x > 0.92);
    await page.screenshot({ path: `${PICTURES}/phone.png` });
});

test("it plays on after a lost context", async (t) => {
    const page = await visit(t, "#bonfire_3d");
    await until(page, "bright");
    await page.evaluate(async () => {
        const canvas = document.querySelector("canvas") as HTMLCanvasElement;
        const loser = canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context");
        canvas.addEventListener("webglcontextlost", () => setTimeout(() => loser?.restoreContext(), 200));
        loser?.loseContext();
        await new Promise((restored) => canvas.addEventListener("webglcontextrestored", restored));
    });
    await until(page, "bright");
});

test("with no WebGL 2 it says so, and still checks the text", async (t) => {
    const plain = await launch("--disable-webgl2");
    const page = await visit(t, "#campfire", {}, plain);
    t.after(() => plain.close());
    await page.getByText("This browser has no WebGL 2").waitFor();
    await write(page, square("#00ff00", { opacty: 1 }));
    await page.locator("#status.failed", { hasText: "opacty" }).waitFor();
    await page.screenshot({ path: `${PICTURES}/no-webgl.png` });
});
