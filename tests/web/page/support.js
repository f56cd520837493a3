import { AfterglowError, createWorld } from "afterglow";

export const SIDE = 64;

/** @param {unknown} condition @param {string} what @returns {asserts condition} */
export function assert(condition, what) {
    if (!condition) throw new Error(what);
}

/** @param {unknown} found @param {unknown} wanted */
export function assertEqual(found, wanted) {
    assert(
        JSON.stringify(found) === JSON.stringify(wanted),
        `${JSON.stringify(found)} is not ${JSON.stringify(wanted)}`,
    );
}

/** The error that `work` throws. @param {() => unknown} work */
export async function failureOf(work) {
    try {
        await work();
    } catch (error) {
        if (error instanceof AfterglowError) return error;
        throw error;
    }
    throw new Error("nothing was thrown");
}

/** An effect's text, with a key on each line. @param {object} element @param {object} [rest] */
export function effectText(element, rest) {
    return JSON.stringify({ version: 1, ...rest, elements: [{ name: "it", ...element }] }, null, 1);
}

/** A square that fills the middle of a stage. @param {object} [keys] */
export const square = (keys) => ({ type: "billboard", size: SIDE / 2, ...keys });

/** A world, and a small canvas with the origin at its centre. @param {import("afterglow").WorldOptions} [options] */
export async function createStage(options) {
    const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
    const gl = canvas.getContext("webgl2", { antialias: false, stencil: true });
    assert(gl, "no WebGL 2");
    const world = await createWorld(options);
    const renderer = world.createRenderer(gl);
    const camera = world.camera2d(-SIDE / 2, SIDE / 2, -SIDE / 2, SIDE / 2);

    /** @param {number} x @param {number} y */
    function pixel(x = 0, y = 0) {
        const color = new Uint8Array(4);
        gl?.readPixels(SIDE / 2 + x, SIDE / 2 + y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, color);
        return [...color];
    }

    /** Plays a frame, and returns the colour at the centre. */
    function frame() {
        gl?.clear(gl.COLOR_BUFFER_BIT);
        world.update(1 / 60);
        world.buildDrawList(camera);
        renderer.draw();
        return pixel();
    }

    /** @param {object} element @param {object} [rest] */
    const play = async (element, rest) => (await world.loadEffectText(effectText(element, rest))).spawn();

    /** A browser keeps only a few contexts. */
    function close() {
        assertEqual(gl?.getError(), 0);
        world.destroy();
        gl?.getExtension("WEBGL_lose_context")?.loseContext();
    }

    return { canvas, gl, world, renderer, camera, pixel, frame, play, close };
}

export const CLEAR = [0, 0, 0, 0];
export const RED = [255, 0, 0, 255];
export const GREEN = [0, 255, 0, 255];
export const BLUE = [0, 0, 255, 255];

/** A triangle around the origin. */
export const TRIANGLE = { positions: [-1, -1, 0, 1, -1, 0, 0, 1, 0], normals: [0, 0, 1, 0, 0, 1, 0, 0, 1] };
