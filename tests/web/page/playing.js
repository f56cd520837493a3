import { createWorld } from "afterglow";
import {
    assert,
    assertEqual,
    BLUE,
    CLEAR,
    createStage,
    effectText,
    failureOf,
    GREEN,
    RED,
    square,
    TRIANGLE,
} from "./support.js";

export async function itUsesSimd() {
    assertEqual((await createWorld()).stats().lanes, "simd128");
}

export async function anEffectTellsItsConstants() {
    const { constants, ...info } = (await (await createWorld()).loadEffect("/effects/dash_trail.json")).info();
    assertEqual(info, { name: "Dash trail", dimensions: 2, frameRate: 60, usesPicture: true });
    const comment = "How strongly the images show.";
    assertEqual(constants[0], { name: "power", comment, type: "float", initial: [1], range: [0, 2] });
    assertEqual([constants[1].type, constants[1].initial.length], ["color", 4]);
}

export async function constantsStyleAndPosesShow() {
    /** @type {string[]} */
    const heard = [];
    const { world, frame, pixel, close } = await createStage({ log: (message) => heard.push(message) });
    const constants = { paint: { register: "c0", type: "color", default: "#ffffff" } };
    const text = effectText(square({ color: { bind: "paint", mode: "replace" } }), { constants });
    const instance = (await world.loadEffectText(text)).spawn({ constants: { paint: [1, 0, 0] } });
    assertEqual(frame(), RED);
    instance.setColor("paint", 0x0000ffff);
    assertEqual(frame(), BLUE);
    instance.setVector("c0", [1, 0, 0, 1]);
    instance.setFloat("style.hue", 120);
    assertEqual(frame(), GREEN);

    const pose = world.createPose();
    pose.position[0] = 24;
    instance.setPose(pose);
    assertEqual([frame(), pixel(24, 0)], [CLEAR, GREEN]);

    assertEqual(heard, []);
    assertEqual([instance.setFloat("pain", 1), instance.setFloat("pain", 1)], [false, false]);
    assert(heard.length === 1 && heard[0].includes('"paint"'), heard.join());
    assertEqual(instance.setFloat("paint", NaN), false);
    close();
}

export async function aPoseShowsASheetsFrame() {
    const { world, frame, close } = await createStage();
    const pose = world.createPose();
    const hero = await world.loadSheet("/effects/art/hero.json");
    assertEqual([hero.find("run_1"), hero.animate("run", 0.1)], [5, 5]);
    hero.pose(5, pose, [0.25, 1]);
    assertEqual([...pose.size, ...pose.pivot], [32, 40, 0.25, 1]);

    const strip = world.createTexture({ width: 2, height: 1, pixels: new Uint8Array([...RED, ...GREEN]) });
    world.createSheet(strip, 2, 1).pose(1, pose);
    pose.scale.set([8, 8]);
    world.addSprite(pose);
    assertEqual([frame(), frame()], [GREEN, CLEAR]);
    const short = { width: 2, height: 2, pixels: new Uint8Array(4) };
    assertEqual((await failureOf(() => world.createTexture(short))).status, "argument");
    close();
}

export async function eventsComeAndARollbackReplaysThem() {
    const world = await createWorld();
    const instance = (await world.loadEffectText(effectText({ type: "cue", value: 7 }))).spawnAt(1, 2);
    const snapshot = world.saveSnapshot();
    world.update(0.1);
    const [{ type, name, position, value, replayed, instance: id }] = world.events();
    assertEqual([type, name, position, value, replayed, id === instance.id], ["cue", "it", [1, 2, 0], 7, false, true]);
    world.restoreSnapshot(snapshot);
    world.update(0.1);
    assertEqual(world.events()[0].replayed, true);
    assertEqual((await failureOf(() => world.restoreSnapshot(new Uint8Array(8)))).status, "snapshot");
}

export async function aDestroyedWorldIsHarmless() {
    const { world, renderer, frame, play, close } = await createStage();
    const instance = await play(square());
    frame();
    world.destroy();
    assertEqual([instance.setPose(world.createPose()), instance.isAlive(), frame()], [false, false, CLEAR]);
    assertEqual([world.events(), world.stats().items, renderer.stats().drawCalls], [[], 0, 0]);
    await failureOf(() => play(square()));
    close();
}

export async function allWorksAfterMemoryHasGrown() {
    const { world, frame, pixel, play, close } = await createStage();
    const instance = await play(square({ color: "#ff0000" }));
    const pose = world.createPose();
    const { position } = pose;
    assertEqual(frame(), RED);
    world.createTexture({ width: 4096, height: 2048, pixels: new Uint8Array(4096 * 2048 * 4) }).release();
    world.createTexture({ width: 2048, height: 2048, pixels: new Uint8Array(2048 * 2048 * 4) });
    assert(world.stats().memory > 16e6, "memory has not grown");
    position[1] = 24;
    instance.setPose(pose);
    instance.setFloat("style.hue", 120);
    assertEqual([frame(), pixel(0, 24)], [CLEAR, GREEN]);
    close();
}

const CALLS = 2000;

/** The median of many rounds, so that neither a collection nor the compiler decides. @param {() => void} round */
async function bytesPerCall(round) {
    const used = () => /** @type {{memory?: {usedJSHeapSize: number}}} */ (performance).memory?.usedJSHeapSize ?? NaN;
    const growths = [];
    for (let i = 0; i < 200; i++) {
        if (i % 10 === 0) await new Promise((resolve) => setTimeout(resolve, 20));
        const before = used();
        round();
        growths.push(used() - before);
    }
    return growths.slice(100).sort((a, b) => a - b)[50] / CALLS;
}

export async function posesAndConstantsMakeNoGarbage() {
    const world = await createWorld();
    const instance = (await world.loadEffect("/effects/dash_trail.json")).spawn();
    const hero = await world.loadSheet("/effects/art/hero.json");
    const pose = world.createPose();
    const parts = [pose, world.createPose()];
    const tint = new Float32Array(4);
    const kept = [[0]];
    /** @type {Record<string, (i: number) => unknown>} */
    const calls = {
        setPose(i) {
            pose.position[0] = i + 0.5;
            pose.rotation = i / 7;
            return instance.setPose(pose);
        },
        setPoseParts: () => instance.setPoseParts(parts),
        sheet: (i) => hero.pose(hero.animate("run", i / 61), pose),
        setFloat: (i) => instance.setFloat("power", i / 3001),
        setVector(i) {
            tint[0] = i / 3001;
            return instance.setVector("tint", tint);
        },
        setColor: (i) => instance.setColor("style.tint", 0xff000000 + i),
        control: (i) => (kept[0] = [i]),
    };
    for (const [name, call] of Object.entries(calls)) {
        const bytes = await bytesPerCall(() => {
            for (let i = 0; i < CALLS; i++) assert(call(i), name);
        });
        assert(name === "control" ? bytes > 8 : bytes < 1, `${name} makes ${bytes} bytes a call`);
    }
}

export async function aFiguresCopyFollowsItsBones() {
    const { world, frame, pixel, play, close } = await createStage();
    const instance = await play(
        { type: "afterimage", interval: "1f", color: "#ff0000", opacity: 1 },
        { dimensions: 3 },
    );
    const weights = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];
    const meshes = [{ mesh: world.createMesh({ ...TRIANGLE, joints: weights.map(() => 0), weights }) }];
    const pose = world.createPose();
    for (let i = 0; i < 3; i++) {
        pose.position[0] = i / 10;
        instance.setFigure(pose, { meshes, bones: [8, 0, 0, 0, 0, 8, 0, 0, 0, 0, 8, 0, 20, 0, 0, 1] });
        world.stats(); // which writes over the arguments of the last call
        frame();
    }
    assertEqual([pixel(), pixel(20, 0)], [CLEAR, RED]);
    close();
}
