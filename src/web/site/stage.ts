// Shows a 3D effect as `afterglow render` does, with the tool's own shaders: over a floor, in linear light, with a bloom.

import * as THREE from "three";
import { FullScreenQuad } from "three/addons/postprocessing/Pass.js";
import bloomShader from "../../tool/stage/bloom.glsl";
import floorShader from "../../tool/stage/floor.glsl";
import passShader from "../../tool/stage/pass.glsl";
import toneShader from "../../tool/stage/tone.glsl";

export const LIGHT = { toLight: [-0.48, 0.8, 0.36], light: [0.9, 0.82, 0.7], ambient: [0.2, 0.23, 0.3] };
export const NIGHT = 0x14161f;

const BLOOM_GAIN = 0.6;
const SMALLEST_LEVEL = 6; // pixels on its short side
const SHOWN_LEVELS = 5; // only the coarsest count, so that the glow is as wide in a picture of any size
const WIDER_SHARE = 0.65;
const TILES_HIGH = 5;
const POOL_REACH = 1.7; // in heights of the picture

const VERTEX_SHADER = `in vec3 position; out vec2 uv;
void main() { uv = 0.5 * position.xy + 0.5; gl_Position = vec4(position, 1.0); }`;

function pass(shader: string, parameters: THREE.ShaderMaterialParameters = {}): THREE.RawShaderMaterial {
    return new THREE.RawShaderMaterial({
        glslVersion: THREE.GLSL3,
        vertexShader: VERTEX_SHADER,
        fragmentShader: passShader.replace(/#version.*/, "precision highp float;") + shader,
        depthTest: false,
        ...parameters,
    });
}

function floatTarget(width: number, height: number, depthBuffer: boolean): THREE.WebGLRenderTarget {
    return new THREE.WebGLRenderTarget(width, height, { type: THREE.HalfFloatType, depthBuffer });
}

export class Stage {
    readonly #renderer: THREE.WebGLRenderer;
    readonly #quad = new FullScreenQuad();
    // The floor's shader reads its background from a picture, and this one has a single colour.
    readonly #floor = pass(floorShader.replace("ivec2(gl_FragCoord.xy)", "ivec2(0)"), {
        depthTest: true,
        depthFunc: THREE.AlwaysDepth,
    });
    readonly #shrink = pass(bloomShader);
    readonly #widen = pass(bloomShader, { transparent: true });
    readonly #tone = pass(toneShader);
    readonly #night = new THREE.DataTexture(Uint8Array.of(NIGHT >> 16, NIGHT >> 8, NIGHT, 255));
    #levels = [floatTarget(1, 1, true)]; // the scene, and then the bloom's ever smaller pictures

    constructor(renderer: THREE.WebGLRenderer) {
        this.#renderer = renderer;
        this.#night.needsUpdate = true;
    }

    /** `span` is the height that the picture shows at `centre`, and `ground` that of the floor. */
    draw(camera: THREE.PerspectiveCamera, centre: THREE.Vector3, span: number, ground: number, effects: () => void) {
        this.#fit();
        this.#drawFloor(camera, centre, span, ground);
        effects();
        this.#spread();
        const [light, spread] = this.#levels;
        this.#run(this.#tone, null, { image: light.texture, spread: spread.texture, bloom: BLOOM_GAIN });
    }

    #fit(): void {
        let { width, height } = this.#renderer.domElement;
        if (this.#levels[0].width === width && this.#levels[0].height === height) return;
        for (const level of this.#levels) level.dispose();
        this.#levels = [floatTarget(width, height, true)];
        do {
            width = Math.ceil(width / 2);
            height = Math.ceil(height / 2);
            this.#levels.push(floatTarget(width, height, false));
        } while (Math.min(width, height) >= 2 * SMALLEST_LEVEL);
    }

    #run(material: THREE.RawShaderMaterial, target: THREE.WebGLRenderTarget | null, values: object): void {
        for (const [name, value] of Object.entries(values))
            material.uniforms[name] = Object.assign(material.uniforms[name] ?? {}, { value });
        this.#quad.material = material;
        this.#renderer.setRenderTarget(target);
        this.#quad.render(this.#renderer);
    }

    /** The shader's unit is a tile. */
    #drawFloor(camera: THREE.PerspectiveCamera, centre: THREE.Vector3, span: number, ground: number): void {
        const tile = 2 ** Math.round(Math.log2(span / TILES_HIGH));
        const lens = camera.projectionMatrix.elements;
        const axis = (column: number) => new THREE.Vector3().setFromMatrixColumn(camera.matrixWorld, column);
        this.#run(this.#floor, this.#levels[0], {
            image: this.#night,
            has_floor: 1,
            eye: axis(3)
                .setY(camera.position.y - ground)
                .divideScalar(tile),
            right: axis(0).divideScalar(lens[0]),
            up: axis(1).divideScalar(lens[5]),
            ahead: axis(2).negate(),
            depth_line: [(1 - lens[10]) / 2, lens[14] / 2 / tile],
            pool: [centre.x / tile, centre.z / tile, (POOL_REACH * span) / tile],
            to_light: LIGHT.toLight,
            light: LIGHT.light,
            ambient: LIGHT.ambient,
        });
    }

    #spread(): void {
        const levels = this.#levels;
        const resample = (material: THREE.RawShaderMaterial, from: number, to: number, share: number) => {
            // White is taken from single pixels, since a thin spark would be lost in a mean.
            const [white, texels] = from === 0 ? [1, 0.5] : [0, 0.85];
            const { texture, width, height } = levels[from];
            this.#run(material, levels[to], { image: texture, reach: [texels / width, texels / height], white, share });
        };
        for (let i = 1; i < levels.length; i++) resample(this.#shrink, i - 1, i, 1);
        for (let i = levels.length - 1; i > 1; i--) {
            resample(this.#widen, i, i - 1, levels.length - i < SHOWN_LEVELS ? WIDER_SHARE : 1);
        }
    }
}
