import type { Figure, Instance, Pose } from "./api.js";
import type { Core } from "./core.js";
import { ag_figure, ag_figure_mesh, ag_pose } from "./layout.js";
import { PoseBytes } from "./pose.js";

const MOST_COMPONENTS = 4;

export class InstanceHandle implements Instance {
    constructor(
        private readonly core: Core,
        private readonly findConstant: (name: string) => number,
        readonly id: bigint,
    ) {}

    // The value goes through memory. Given to a call that is not inlined, a fraction would be boxed.
    setFloat(name: string, value: number): boolean {
        this.core.c.HEAPF32[this.core.heap.scratch >> 2] = value;
        return this.setFromScratch(name, 1);
    }

    setVector(name: string, values: ArrayLike<number>): boolean {
        const { c, heap } = this.core;
        const count = Math.min(values.length, MOST_COMPONENTS);
        for (let i = 0; i < count; i++) c.HEAPF32[(heap.scratch >> 2) + i] = values[i];
        return this.setFromScratch(name, count);
    }

    setColor(name: string, color: number): boolean {
        return !!this.core.c._ag_set_color(this.core.world, this.id, this.findConstant(name), color);
    }

    setPose(pose: Pose): boolean {
        const { c, heap, world } = this.core;
        return !!c._ag_set_pose(world, this.id, PoseBytes.store(pose, c, heap.scratch));
    }

    setPoseParts(parts: readonly Pose[]): boolean {
        const { c, heap, world } = this.core;
        const at = heap.allocate(parts.length * ag_pose.size);
        for (let i = 0; i < parts.length; i++) PoseBytes.store(parts[i], c, at + i * ag_pose.size);
        const done = c._ag_set_pose_parts(world, this.id, at, parts.length);
        c._free(at);
        return !!done;
    }

    setFigure(pose: Pose, { meshes, bones }: Figure): boolean {
        const { c, heap, figures, world } = this.core;
        const bonesAt = heap.allocate(4 * bones.length + meshes.length * ag_figure_mesh.size);
        const meshesAt = bonesAt + 4 * bones.length;
        figures.push(bonesAt);
        c.HEAPF32.set(bones, bonesAt >> 2);
        for (let i = 0; i < meshes.length; i++) {
            const { mesh, texture, bone = -1 } = meshes[i];
            ag_figure_mesh.write(c, meshesAt + i * ag_figure_mesh.size, { mesh: mesh.id, texture: texture?.id, bone });
        }
        const figure = { meshes: meshesAt, meshCount: meshes.length, bones: bonesAt, boneCount: bones.length >> 4 };
        ag_figure.write(c, heap.scratch, figure);
        return !!c._ag_set_figure(
            world,
            this.id,
            PoseBytes.store(pose, c, heap.scratch + ag_figure.size),
            heap.scratch,
        );
    }

    setTimeScale(scale: number): boolean {
        return !!this.core.c._ag_set_time_scale(this.core.world, this.id, scale);
    }

    stop(): boolean {
        return !!this.core.c._ag_stop(this.core.world, this.id);
    }

    clear(): boolean {
        return !!this.core.c._ag_clear(this.core.world, this.id);
    }

    restart(): boolean {
        return !!this.core.c._ag_restart(this.core.world, this.id);
    }

    teleport(): boolean {
        return !!this.core.c._ag_teleport(this.core.world, this.id);
    }

    isAlive(): boolean {
        return !!this.core.c._ag_is_alive(this.core.world, this.id);
    }

    destroy(): void {
        this.core.c._ag_destroy(this.core.world, this.id);
    }

    private setFromScratch(name: string, count: number): boolean {
        const { c, heap, world } = this.core;
        return !!c._ag_set_vector(world, this.id, this.findConstant(name), heap.scratch, count);
    }
}
