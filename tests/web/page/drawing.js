import { createWorld } from "afterglow";
import { assert, assertEqual, BLUE, CLEAR, createStage, failureOf, GREEN, RED, SIDE, square } from "./support.js";

const UNITS = 12;

/** @param {WebGL2RenderingContext} gl @param {number} side @param {number[]} color */
function createTexture(gl, side, color) {
    const texture = gl.createTexture();
    const pixels = Uint8Array.from({ length: side * side * 4 }, (_, i) => color[i % 4]);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, side, side, 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return texture;
}

/** Binds objects of its own everywhere, and leaves no setting as the renderer wants it. @param {WebGL2RenderingContext} gl */
function actAsHost(gl) {
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, createTexture(gl, SIDE, CLEAR), 0);
    for (let unit = 0; unit < UNITS; unit++) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        createTexture(gl, 1, BLUE);
        gl.bindSampler(unit, gl.createSampler());
    }
    const program = gl.createProgram();
    for (const type of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
        const shader = gl.createShader(type);
        assert(shader, "no shader");
        gl.shaderSource(shader, "void main() {}");
        gl.compileShader(shader);
        gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.bindVertexArray(gl.createVertexArray());
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.createBuffer());
    for (const name of [
        gl.UNPACK_FLIP_Y_WEBGL,
        gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL,
        gl.UNPACK_ALIGNMENT,
        gl.UNPACK_SKIP_ROWS,
    ])
        gl.pixelStorei(name, 1);
    for (const name of [gl.CULL_FACE, gl.DEPTH_TEST, gl.POLYGON_OFFSET_FILL]) gl.enable(name);
    gl.blendFunc(gl.DST_ALPHA, gl.SRC_COLOR);
    gl.depthFunc(gl.GREATER);
    gl.colorMask(false, true, false, true);
}

const STATE = /** @type {const} */ ([
    ...["CURRENT_PROGRAM", "VERTEX_ARRAY_BINDING", "ARRAY_BUFFER_BINDING", "ELEMENT_ARRAY_BUFFER_BINDING"],
    ...["PIXEL_UNPACK_BUFFER_BINDING", "DRAW_FRAMEBUFFER_BINDING", "READ_FRAMEBUFFER_BINDING", "ACTIVE_TEXTURE"],
    ...["UNPACK_FLIP_Y_WEBGL", "UNPACK_PREMULTIPLY_ALPHA_WEBGL", "UNPACK_ALIGNMENT", "UNPACK_SKIP_ROWS", "VIEWPORT"],
    ...["CULL_FACE", "DEPTH_TEST", "POLYGON_OFFSET_FILL", "BLEND", "BLEND_SRC_RGB", "BLEND_DST_ALPHA", "DEPTH_FUNC"],
    ...["COLOR_WRITEMASK", "DEPTH_WRITEMASK", "SCISSOR_TEST", "SCISSOR_BOX", "DITHER"],
]);

/** @param {WebGL2RenderingContext} gl */
function stateOf(gl) {
    /** @type {Map<string, unknown>} */
    const state = new Map();
    for (const name of STATE) {
        const value = gl.getParameter(Reflect.get(gl, name));
        state.set(name, value?.length ? String(value) : value);
    }
    const active = gl.getParameter(gl.ACTIVE_TEXTURE);
    for (let unit = 0; unit < UNITS; unit++) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        state.set(`texture ${unit}`, gl.getParameter(gl.TEXTURE_BINDING_2D));
        state.set(`sampler ${unit}`, gl.getParameter(gl.SAMPLER_BINDING));
    }
    gl.activeTexture(active);
    return state;
}

export async function theHostsStateComesBackAndChangesNothing() {
    const { gl, world, renderer, camera, pixel, play, close } = await createStage();
    actAsHost(gl);
    const before = stateOf(gl);
    /** @param {string} when */
    function assertState(when) {
        for (const [name, value] of stateOf(gl)) assert(value === before.get(name), `${name} differs after ${when}`);
    }

    const second = world.createRenderer(gl);
    assertState("creating");
    world.createTexture({ name: "flag", width: 1, height: 2, pixels: new Uint8Array([...RED, ...GREEN]) });
    await play(square({ texture: "game:flag", filter: "pixel" }));
    // This one copies the target, through other framebuffers.
    await play(square({ blend: "distort", size: 2, offset: [-28, 0] }));
    world.update(0.1);
    world.buildDrawList(camera);
    renderer.draw();
    assertState("drawing");
    assertEqual([pixel(0, 12), pixel(0, -12), renderer.stats().sceneCopies], [RED, GREEN, 1]);

    second.begin("restore");
    second.draw(-Infinity, 0);
    second.draw(0, Infinity);
    second.end();
    assertState("an end");
    second.destroy();
    assertState("destroying");

    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
    world.createTexture({ name: "flag", width: 1, height: 1, pixels: new Uint8Array(BLUE) });
    world.buildDrawList(camera);
    renderer.draw();
    assertEqual(pixel(), BLUE);

    renderer.begin("reset");
    renderer.draw();
    renderer.end();
    assertEqual([gl.getParameter(gl.CURRENT_PROGRAM), gl.isEnabled(gl.CULL_FACE)], [null, false]);
    close();
}

export async function effectsPlayOnAfterALostContext() {
    const { canvas, gl, world, renderer, frame, pixel, play, close } = await createStage();
    const lend = () => world.createTexture({ name: "own", width: 1, height: 1, native: createTexture(gl, 1, GREEN) });
    lend();
    await play(square({ texture: "game:own", size: 8, offset: [24, 0] }));
    await play(square({ lit: 1 }));
    assertEqual([renderer.setScene({ ambient: [1, 0, 0] }), frame(), pixel(24, 0)], [true, RED, GREEN]);

    const extension = gl.getExtension("WEBGL_lose_context");
    for (const drawsMeanwhile of [true, false]) {
        extension?.loseContext();
        if (drawsMeanwhile) frame();
        await new Promise((resolve) => canvas.addEventListener("webglcontextlost", () => setTimeout(resolve)));
        if (drawsMeanwhile) frame();
        extension?.restoreContext();
        await new Promise((resolve) => canvas.addEventListener("webglcontextrestored", resolve));
        lend();
        assertEqual([frame(), pixel(24, 0)], [RED, GREEN]);
    }
    close();
}

export async function anOlderContextIsRefusedPlainly() {
    const world = await createWorld();
    const gl = /** @type {WebGL2RenderingContext} */ (document.createElement("canvas").getContext("webgl"));
    assert((await failureOf(() => world.createRenderer(gl))).message.includes("WebGL 2"), "no advice");
}
