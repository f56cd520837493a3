import type { Effect, EffectInfo, Instance, SpawnOptions } from "./api.js";
import type { Core } from "./core.js";
import { AfterglowError } from "./error.js";
import { encode } from "./heap.js";
import { InstanceHandle } from "./instance.js";
import { ag_constant_info, ag_effect_info, ag_spawn_desc } from "./layout.js";
import { PoseBytes } from "./pose.js";

export class EffectHandle implements Effect {
    private readonly constants = new Map<string, number>();
    private reloads = 0;

    constructor(
        private readonly core: Core,
        private readonly id: number,
    ) {}

    info(): EffectInfo {
        const { c, heap, world } = this.core;
        if (!c._ag_inspect_effect(world, this.id, heap.scratch))
            throw new AfterglowError("error: the effect is not loaded", "handle");
        const { name, dimensions, frameRate, usesPicture, ...info } = ag_effect_info.read(c, heap.scratch);
        const constants = heap
            .readArray(ag_constant_info, info.constants, info.constantCount)
            .map(({ name, comment, type, initial, count, range }) => ({
                name,
                comment,
                type,
                initial: initial.slice(0, count),
                range,
            }));
        return { name, dimensions, frameRate, usesPicture, constants };
    }

    spawn({ pose, constants = {}, ...options }: SpawnOptions = {}): Instance {
        const { c, heap, world } = this.core;
        const poseAt = pose && PoseBytes.store(pose, c, heap.scratch + ag_spawn_desc.size);
        ag_spawn_desc.write(c, heap.scratch, { ...options, pose: poseAt });
        const instance = new InstanceHandle(this.core, this.findConstant, c._ag_spawn(world, this.id, heap.scratch));
        if (instance.id)
            for (const [name, value] of Object.entries(constants))
                instance.setVector(name, typeof value === "number" ? [value] : value);
        return instance;
    }

    spawnAt(x: number, y: number, z = 0): Instance {
        const { c, world } = this.core;
        return new InstanceHandle(this.core, this.findConstant, c._ag_spawn_at(world, this.id, x, y, z));
    }

    async reload(text: string): Promise<void> {
        const { core } = this;
        const bytes = encode(text);
        const turn = ++this.reloads;
        await core.files.load((error) => {
            if (turn !== this.reloads) return true;
            const done = core.c._ag_effect_reload_text(
                core.world,
                this.id,
                core.heap.bytes(bytes),
                bytes.length,
                error,
            );
            if (done) core.list = 0;
            return done;
        });
    }

    unload(): void {
        this.core.list = 0;
        this.core.c._ag_effect_unload(this.core.world, this.id);
    }

    /** A name that is unknown now is looked for again, since a reload may bring it. */
    private readonly findConstant = (name: string): number => {
        let constant = this.constants.get(name);
        if (!constant) {
            const { c, heap, world } = this.core;
            constant = c._ag_constant_find(world, this.id, heap.name(name));
            this.constants.set(name, constant);
        }
        return constant;
    };
}
