// The page's side: plays one workload with one contender, and times each frame.

import { afterglow } from "./afterglow";
import { drive, type Open, type Workload } from "./game";
import { pixi } from "./pixi";
import { quarks } from "./quarks";

const CONTENDERS = {
    afterglow: afterglow(true),
    "afterglow-restoring": afterglow(false),
    "three.quarks": quarks,
    pixi,
} satisfies Record<string, Open>;

export type ContenderName = keyof typeof CONTENDERS;

export interface Trial {
    contender: ContenderName;
    workload: Workload;
    /** Of the canvas, as a share of the workload's screen. */
    scale: number;
    /** Drawn, after the workload's own warming, so that the compiler has seen the drawing too. */
    untimed: number;
    frames: number;
}

async function measure({ contender: name, workload, scale, untimed, frames }: Trial) {
    const canvas = Object.assign(document.createElement("canvas"), {
        width: workload.width * scale,
        height: workload.height * scale,
    });
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, stencil: true }) as WebGL2RenderingContext;
    const contender = await CONTENDERS[name](workload, gl);
    const pixels = new Uint8Array(4 * canvas.width * canvas.height);
    const times: number[] = [];
    let items = 0; // the mean over the drawn frames, which evens out chance
    for (let frame = 0; frame < workload.warm + untimed + frames; frame++) {
        const draws = frame >= workload.warm;
        const start = performance.now();
        drive(contender, workload, frame);
        contender.update();
        if (!draws) continue;
        contender.draw();
        gl.flush();
        times.push(performance.now() - start);
        items += contender.items() / (untimed + frames);
        // Waits for the rasteriser off the clock, so that no frame queues behind the last.
        gl.readPixels(0, 0, canvas.width, canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    }
    const light = pixels.reduce((sum, value, i) => sum + (i % 4 === 3 ? 0 : value), 0);
    return { times: times.slice(untimed), items, light, picture: canvas.toDataURL() };
}

declare global {
    interface Window {
        measure: typeof measure;
    }
}
window.measure = measure;
