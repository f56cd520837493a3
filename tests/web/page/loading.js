import { createWorld } from "afterglow";
import {
    assert,
    assertEqual,
    BLUE,
    createStage,
    effectText,
    failureOf,
    GREEN,
    RED,
    square,
    TRIANGLE,
} from "./support.js";

/** With their nested effects, textures, sheets, snippets and meshes. @param {string[]} gallery */
export async function everyGalleryEffectLoadsByUrlAndDraws(gallery) {
    const { gl, world, renderer, camera, close } = await createStage({ readMesh: () => TRIANGLE });
    const wide = world.camera3d([0, 3, 12], [0, 1, 0], 60, 1, 0.1, 100);
    const pixels = new Uint8Array(gl.drawingBufferWidth * gl.drawingBufferHeight * 4);
    assert(gallery.length > 30, "the gallery is missing");
    for (const name of gallery) {
        const effect = await world.loadEffect(`/effects/${name}`);
        const is3d = effect.info().dimensions === 3;
        renderer.prepare();
        const pose = world.createPose();
        if (is3d) pose.size.set([1, 1]);
        const instance = effect.spawn({ pose, keep: true });
        gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
        for (let i = 1; i <= 60; i++) {
            pose.position[0] = Math.sin(i / 4) * (is3d ? 1 : 25);
            instance.setPose(pose);
            world.update(1 / 60);
            world.buildDrawList(is3d ? wide : camera);
            if (i % 15 === 5) renderer.draw();
        }
        gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        assert(pixels.some(Boolean), `${name} drew nothing`);
        effect.unload();
    }
    close();
}

export async function aMistakeIsThrownWithItsFileAndLine() {
    const world = await createWorld({ root: "/effects" });
    const bad = effectText({ type: "particles", rate: -1 });
    const error = await failureOf(() => world.loadEffectText(bad, "my fire.json"));
    assertEqual([error.status, error.file, error.line, error.column], ["content", "my fire.json", 7, 12]);
    assert(error.message.startsWith("my fire.json:7:12: error: elements[0].rate"), error.message);

    world.setFile("parts/inner.json", bad);
    const nested = await failureOf(() =>
        world.loadEffectText(effectText({ type: "effect", file: "parts/inner.json" })),
    );
    assert(nested.message.includes("parts/inner.json:7:12"), nested.message);
}

export async function aSnippetsMistakeIsThrownWithItsLine() {
    const { world, renderer, play, close } = await createStage({ root: ".", log() {} });
    world.setFile("bad.glsl", "vec4 effect(vec4 color) {\n    return colour;\n}\n");
    await play(square({ shader: "bad.glsl" }));
    const error = await failureOf(() => renderer.prepare());
    assertEqual([error.file, error.line], ["bad.glsl", 2]);
    close();
}

export async function aMissingFileIsNamedAndTriedAgainLater() {
    const world = await createWorld();
    const text = effectText(square({ shader: "none.glsl" }));
    const error = await failureOf(() => world.loadEffectText(text, "/effects/a.json"));
    assertEqual([error.file, error.line], ["/effects/a.json", 8]);
    assert(/none\.glsl.*cannot be fetched: HTTP status 404/.test(error.message), error.message);
    assert((await failureOf(() => world.loadEffect("index.html"))).message.includes("a web page"), "took a page");
    world.setFile("/effects/none.glsl", "vec4 effect(vec4 color) { return color; }");
    await world.loadEffectText(text, "/effects/a.json");
}

export async function aBrokenFileIsFetchedAgain() {
    const world = await createWorld();
    performance.clearResourceTimings();
    for (let turn = 0; turn < 2; turn++) await failureOf(() => world.loadEffect("/effects/art/hero.json"));
    assertEqual(performance.getEntriesByType("resource").length, 2);
}

export async function nothingOutsideTheRootIsFetched() {
    const world = await createWorld({ root: "/effects/takes" });
    performance.clearResourceTimings();
    for (const texture of ["../art/hero.png", "/effects/art/hero.png", `//${location.host}/effects/art/hero.png`]) {
        const error = await failureOf(() => world.loadEffectText(effectText(square({ texture }))));
        assert(error.message.includes("outside the root"), error.message);
    }
    assertEqual(performance.getEntriesByType("resource"), []);
    await failureOf(() => world.loadEffectText(effectText(square({ texture: "%2e%2e/art/hero.png" }))));
}

export async function urlsMayHaveAQueryOrHoldTheText() {
    const world = await createWorld();
    assertEqual(
        (await world.loadEffect(new URL("/effects/dash_trail.json?v=2", location.href))).info().name,
        "Dash trail",
    );
    for (const name of ["one", "two"]) {
        const effect = await world.loadEffect(`data:application/json,${effectText(square(), { name })}`);
        assertEqual(effect.info().name, name);
    }
}

export async function meshFilesNeedAReaderOrALentMesh() {
    const model = { type: "model", size: 20, shade: 0, color: "#ff0000" };
    const text = effectText({ ...model, mesh: "/effects/art/rubble.obj" });
    const { world, play, frame, close } = await createStage();
    assert((await failureOf(() => world.loadEffectText(text))).message.includes("`readMesh`"), "no advice");
    world.createMesh(TRIANGLE, "triangle");
    await play({ ...model, mesh: "game:triangle" });
    assertEqual(frame(), RED);
    assertEqual((await failureOf(() => world.createMesh({ ...TRIANGLE, indices: [0, 1, 3] }))).status, "argument");
    close();

    const picky = await createWorld({
        readMesh(bytes, path) {
            throw new Error(`${path.slice(-3)} ${new TextDecoder().decode(bytes).includes("\nv ")}`);
        },
    });
    assert(
        (await failureOf(() => picky.loadEffectText(text))).message.endsWith("obj true"),
        "the reader was not heard",
    );
}

export async function aReloadKeepsInstancesAndABadOneChangesNothing() {
    const { world, renderer, frame, close } = await createStage();
    const effect = await world.loadEffectText(effectText(square({ color: "#ff0000" })));
    effect.spawn();
    assertEqual(frame(), RED);
    await effect.reload(effectText(square({ color: "#00ff00" })));
    renderer.draw();
    assertEqual(frame(), GREEN);
    assertEqual((await failureOf(() => effect.reload("{\n\n]"))).line, 3);
    assertEqual(frame(), GREEN);

    const slow = effect.reload(effectText(square({ texture: "/effects/art/coin.png" })));
    await effect.reload(effectText(square({ color: "#0000ff" })));
    await slow;
    assertEqual(frame(), BLUE);
    close();
}

export async function settingAFileReloadsIt() {
    const { world, play, frame, close } = await createStage();
    world.setFile("paint.glsl", "vec4 effect(vec4 color) { return vec4(1, 0, 0, 1); }");
    await play(square({ shader: "paint.glsl" }));
    assertEqual(frame(), RED);
    world.setFile("paint.glsl", "vec4 effect(vec4 color) { return vec4(0, 1, 0, 1); }");
    assertEqual(frame(), GREEN);
    close();
}
