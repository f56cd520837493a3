// A skinned character of the gallery. three.js reads and animates it, and the effects get its bones.

import type { Figure, Instance, Pose, World } from "afterglow";
import { type AnimationClip, AnimationMixer, Color, Matrix4, type Object3D, type SkinnedMesh } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Move } from "./body";
import { colorBytes } from "./meshes";

// Seconds of the clip "flip", as effects/art/figures/motion.py writes it.
const STRIDE = 0.6;
const TAKE_OFF = 1.27 * STRIDE;
const LANDING = 2.5 * STRIDE;
const SOMERSAULT_PACE = 1.22; // so that it ends with the body's jump
const DASH_PACE = 2;

export class Model {
    readonly #mixer: AnimationMixer;
    readonly #bones: Float32Array;
    readonly #figure: Figure;
    #seconds = 0;

    private constructor(
        world: World,
        readonly root: Object3D,
        readonly skin: SkinnedMesh,
        readonly clip: AnimationClip,
    ) {
        const { position, normal, color, skinIndex, skinWeight } = skin.geometry.attributes;
        const mesh = world.createMesh({
            positions: position.array,
            normals: normal.array,
            colors: colorBytes(position.count, (i) => new Color().fromBufferAttribute(color, i)),
            joints: skinIndex.array,
            weights: skinWeight.array,
            indices: skin.geometry.index?.array,
        });
        this.#mixer = new AnimationMixer(root);
        this.#bones = new Float32Array(16 * skin.skeleton.bones.length);
        this.#figure = { meshes: [{ mesh }], bones: this.#bones };
    }

    static async load(world: World, path: string): Promise<Model> {
        const { scene, animations } = await new GLTFLoader().loadAsync(`effects/${path}`);
        const skin = scene.getObjectByProperty("isSkinnedMesh", true) as SkinnedMesh;
        return new Model(world, scene, skin, animations.find((clip) => clip.name === "flip") as AnimationClip);
    }

    /** Shows a moment of its looping run and somersault, or with null, stands at rest. */
    animate(seconds: number | null): void {
        const action = this.#mixer.clipAction(this.clip);
        if (seconds === null) action.stop();
        else action.play();
        this.#mixer.setTime(seconds ?? 0);
        this.root.updateMatrixWorld();
        const { bones, boneInverses } = this.skin.skeleton;
        const matrix = new Matrix4();
        for (const [i, bone] of bones.entries()) {
            matrix.multiplyMatrices(bone.matrixWorld, boneInverses[i]).toArray(this.#bones, 16 * i);
        }
    }

    /** Follows a body that is steered. */
    perform(move: Move, dt: number): void {
        if (move === "jump" || move === "fall") {
            this.#seconds = Math.min(Math.max(this.#seconds, TAKE_OFF) + SOMERSAULT_PACE * dt, LANDING);
        } else {
            this.#seconds = (this.#seconds + (move === "dash" ? DASH_PACE : 1) * dt) % STRIDE;
        }
        this.animate(move === "idle" || move === "attack" ? null : this.#seconds);
    }

    dress(instance: Instance, pose: Pose): void {
        instance.setFigure(pose, this.#figure);
    }
}
