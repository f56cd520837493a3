// Plays the takes of effects/takes, as a game would: it knows the keys that they use.

import type { Asset, Instance, Pose, Sheet, World } from "afterglow";
import type { Constants } from "./constants";

interface Part {
    position?: number[];
    orientation?: number[];
    scale?: number[];
    size?: number | number[];
    rotation?: number;
    frame?: string;
    texture?: string;
    mesh?: string;
}

interface Line {
    dt?: number;
    set?: Record<string, number | number[]>;
    pose?: Part;
    parts?: Part[];
    calls?: ("stop" | "clear" | "restart" | "teleport")[];
}

const partsOf = (line: Line): Part[] => line.parts ?? (line.pose ? [line.pose] : []);

export class Take {
    #next = 0;

    private constructor(
        readonly lines: Line[],
        readonly hero: Sheet,
        readonly assets: Map<string, Asset>,
    ) {}

    static async load(world: World, name: string, hero: Sheet): Promise<Take> {
        const response = await fetch(`effects/takes/${name}.jsonl`);
        const lines = (await response.text())
            .trim()
            .split("\n")
            .map((line): Line => JSON.parse(line));
        const assets = new Map<string, Asset>();
        for (const { texture, mesh } of lines.flatMap(partsOf)) {
            if (texture) assets.set(texture, await world.loadTexture(`takes/${texture}`));
            if (mesh) assets.set(mesh, await world.loadMesh(`takes/${mesh}`));
        }
        return new Take(lines, hero, assets);
    }

    get firstParts(): Part[] {
        return partsOf(this.lines[0]);
    }

    get hasEnded(): boolean {
        return this.#next === this.lines.length;
    }

    seek(seconds: number): void {
        this.#next = Math.round(seconds / (this.lines[0].dt ?? 1 / 60));
    }

    /** Plays one line, and returns its seconds. */
    step(instance: Instance, poses: Pose[], constants: Constants): number {
        const line = this.lines[this.#next++];
        for (const [name, value] of Object.entries(line.set ?? {})) constants.drive(name, [value].flat());
        for (const [i, part] of partsOf(line).entries()) this.dress(poses[i], part);
        for (const call of line.calls ?? []) instance[call]();
        return line.dt ?? 1 / 60;
    }

    dress(pose: Pose, part: Part): void {
        if (part.frame) this.hero.pose(this.hero.find(part.frame), pose);
        if (part.texture) pose.setTexture(this.assets.get(part.texture) ?? null);
        if (part.mesh) pose.setMesh(this.assets.get(part.mesh) ?? null);
        pose.position.set(part.position ?? []);
        pose.orientation.set(part.orientation ?? []);
        pose.scale.set(part.scale ?? []);
        pose.size.set(typeof part.size === "number" ? [part.size, part.size] : (part.size ?? []));
        pose.rotation = part.rotation ?? pose.rotation;
    }
}
