import type { Asset, Pose, Sheet } from "./api.js";
import type { Core } from "./core.js";
import { ag_pose } from "./layout.js";
import { PoseBytes } from "./pose.js";

export class AssetHandle implements Asset {
    constructor(
        protected readonly core: Core,
        readonly id: number,
    ) {}

    release(): void {
        this.core.c._ag_asset_release(this.core.world, this.id);
    }
}

export class SheetHandle extends AssetHandle implements Sheet {
    find(name: string): number {
        const { c, heap, world } = this.core;
        return c._ag_sheet_find(world, this.id, heap.name(name));
    }

    animate(animation: string | null, seconds: number): number {
        const { c, heap, world } = this.core;
        return c._ag_sheet_animate(world, this.id, animation === null ? 0 : heap.name(animation), seconds);
    }

    pose(frame: number, pose: Pose, pivot?: ArrayLike<number>): boolean {
        const { c, heap, world } = this.core;
        const pivotAt = pivot ? heap.scratch + ag_pose.size : 0;
        if (pivot) {
            c.HEAPF32[pivotAt >> 2] = pivot[0];
            c.HEAPF32[(pivotAt >> 2) + 1] = pivot[1];
        }
        const done = c._ag_sheet_pose(world, this.id, frame, pivotAt, PoseBytes.store(pose, c, heap.scratch));
        PoseBytes.load(pose, c, heap.scratch);
        return !!done;
    }
}
