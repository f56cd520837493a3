// A pose is the bytes of an ag_pose. They lie outside the module's memory, so that its views outlive that growing.
import type { Module, Pointer } from "./afterglow.js";
import type { Asset, Pose } from "./api.js";
import { ag_pose } from "./layout.js";

const { fields, offsets } = ag_pose;
const WORDS = ag_pose.size / 4;

export class PoseBytes implements Pose {
    private readonly words = new Int32Array(WORDS);
    private readonly floats = new Float32Array(this.words.buffer);
    readonly position = this.view("position");
    readonly scale = this.view("scale");
    readonly size = this.view("size");
    readonly pivot = this.view("pivot");
    readonly uv = this.view("uv");
    readonly orientation = this.view("orientation");

    get rotation(): number {
        return this.floats[offsets.rotation >> 2];
    }

    set rotation(degrees: number) {
        this.floats[offsets.rotation >> 2] = degrees;
    }

    get order(): number {
        return this.floats[offsets.order >> 2];
    }

    set order(order: number) {
        this.floats[offsets.order >> 2] = order;
    }

    get rotated(): boolean {
        return (this.words[offsets.rotated >> 2] & 0xff) !== 0;
    }

    set rotated(rotated: boolean) {
        this.words[offsets.rotated >> 2] = rotated ? 1 : 0;
    }

    setTexture(texture: Asset | null): void {
        this.words[offsets.texture >> 2] = texture?.id ?? 0;
    }

    setMesh(mesh: Asset | null): void {
        this.words[offsets.mesh >> 2] = mesh?.id ?? 0;
    }

    static store(pose: Pose, c: Module, at: Pointer): Pointer {
        c.HEAP32.set((pose as PoseBytes).words, at >> 2);
        return at;
    }

    /** Word by word, since a view of the module's memory would be garbage. */
    static load(pose: Pose, c: Module, at: Pointer): Pose {
        for (let i = 0; i < WORDS; i++) (pose as PoseBytes).words[i] = c.HEAP32[(at >> 2) + i];
        return pose;
    }

    private view(name: keyof typeof fields): Float32Array {
        return new Float32Array(this.words.buffer, offsets[name], fields[name].size / 4);
    }
}
