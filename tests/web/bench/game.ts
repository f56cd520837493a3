// The game: the same for every contender, and cheap. tests/bench/bench.h is the same in C. Its y points down.

export const DT = 1 / 60;

export interface Emitter {
    texture: string;
    additive: number;
    rate: number;
    lifetime: number[];
    speed: number[];
    spread: number;
    gravity: number;
    drag: number;
    spin: number;
    /** Keys, evenly spread over a life. Those of `colors` are four numbers each. */
    sizes: number[];
    colors: number[];
    binds_rate: number;
    binds_opacity: number;
}

/** Each effect has one instance. */
export interface Workload {
    warm: number;
    circles: boolean;
    width: number;
    height: number;
    effects: { text: string; emitters: Emitter[] }[];
}

export interface Contender {
    drive(instance: number, x: number, y: number, power: number): void;
    update(): void;
    draw(): void;
    items(): number;
}

/** The whole screen of the workload is to be drawn on the context's canvas, whatever its size. */
export type Open = (workload: Workload, gl: WebGL2RenderingContext) => Promise<Contender>;

export function drive(contender: Contender, { effects, circles }: Workload, frame: number): void {
    const radius = circles ? 40 : 0;
    for (let i = 0; i < effects.length; i++) {
        const x = Math.floor(80 + 1120 * ((0.5 + i * 0.7548776662) % 1)) + radius * Math.cos(0.05 * frame + i);
        const y = Math.floor(60 + 600 * ((0.5 + i * 0.569840291) % 1)) + radius * Math.sin(0.05 * frame + i);
        contender.drive(i, x, y, 0.98 + (0.04 / 7) * ((i + frame) & 7));
    }
}

/** Each value with its share of a life. */
export function keys<Value>(values: Value[]): [Value, number][] {
    return values.map((value, i) => [value, i / (values.length - 1)]);
}

export function colorsOf({ colors }: Emitter): number[][] {
    return Array.from({ length: colors.length / 4 }, (_, i) => colors.slice(4 * i, 4 * i + 4));
}

export async function loadTextures<Texture>({ effects }: Workload, load: (url: string) => Promise<Texture>) {
    const names = new Set(effects.flatMap(({ emitters }) => emitters.map((emitter) => emitter.texture)));
    return Object.fromEntries(await Promise.all([...names].map(async (name) => [name, await load(name)] as const)));
}
