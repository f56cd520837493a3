// Times Afterglow beside three.quarks and PixiJS's particle emitter, in headless Chromium. `npm run bench` starts it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { launch, ROOT, serve } from "../site/browser";
import type { Workload } from "./game";
import type { ContenderName, Trial } from "./page";

const FOLDER = `${ROOT}/build-web/bench`;
const OURS: ContenderName[] = ["afterglow", "afterglow-restoring"];
const PEERS: ContenderName[] = ["three.quarks", "pixi"];
const TARGET = 3;
const ITEM_TOLERANCE = 0.02;
const LIGHT_TOLERANCE = 0.1;
const TIMED: Record<string, Pick<Trial, "untimed" | "frames">> = {
    variety: { untimed: 100, frames: 40 },
    fountain: { untimed: 5, frames: 7 },
};

const { values: options } = parseArgs({ options: { rounds: { type: "string", default: "3" } } });

execFileSync("python3", ["-B", `${ROOT}/tests/web/bench/write_workloads.py`, FOLDER], {
    env: { ...process.env, PYTHONPATH: `${ROOT}/tests/bench` },
});
await build({
    entryPoints: [`${ROOT}/tests/web/bench/page.ts`],
    outdir: FOLDER,
    bundle: true,
    format: "esm",
    nodePaths: ["node_modules"],
    tsconfigRaw: {},
});
cpSync("node_modules/afterglow/dist/afterglow.wasm", `${FOLDER}/afterglow.wasm`);
writeFileSync(`${FOLDER}/index.html`, '<!doctype html><script type="module" src="page.js"></script>');
const workloads: Record<string, Workload> = JSON.parse(readFileSync(`${FOLDER}/workloads.json`, "utf8"));

// An isolated page has a clock of 5 microseconds, not 100.
const server = await serve(FOLDER, {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
});
const browser = await launch();

async function measure(trial: Trial) {
    const page = await browser.newPage();
    page.on("pageerror", assert.ifError);
    await page.goto(server.url);
    const result = await page.evaluate((given) => window.measure(given), trial);
    await page.close();
    return result;
}

function median(values: number[]): number {
    return [...values].sort((a, b) => a - b)[values.length >> 1];
}

function assertNear(value: number, ours: number, tolerance: number, what: string): void {
    assert(Math.abs(value / ours - 1) <= tolerance, `${what} is ${value}, and Afterglow's is ${ours}`);
}

async function comparePictures(name: string, workload: Workload): Promise<void> {
    let ours: number | undefined;
    for (const contender of [OURS[0], ...PEERS]) {
        const { light, picture } = await measure({ contender, workload, scale: 1, untimed: 0, frames: 1 });
        writeFileSync(`${FOLDER}/${name}-${contender}.png`, picture.split(",")[1], "base64");
        ours ??= light;
        assertNear(light, ours, LIGHT_TOLERANCE, `${name}: the light of ${contender}`);
    }
}

async function contest(name: string, workload: Workload): Promise<string[]> {
    await comparePictures(name, workload);
    const times: Record<string, number[]> = {};
    let items = 0;
    for (let round = 1; round <= Number(options.rounds); round++) {
        console.error(`${name}, round ${round}`);
        for (const contender of [...OURS, ...PEERS]) {
            const result = await measure({ contender, workload, scale: 1 / 80, ...TIMED[name] });
            times[contender] = [...(times[contender] ?? []), ...result.times];
            items ||= Math.round(result.items);
            assertNear(result.items, items, ITEM_TOLERANCE, `${name}: the item count of ${contender}`);
        }
    }
    const peers = PEERS.map((peer) => median(times[peer]));
    return OURS.map((ours) => {
        const time = median(times[ours]);
        const ratio = Math.min(...peers) / time;
        const cells = [name, items, ours, ...[time, ...peers].map((ms) => ms.toPrecision(3)), ratio.toFixed(1)];
        return `| ${cells.join(" | ")} | ${TARGET}${ratio < TARGET ? ", missed" : ""} |`;
    });
}

try {
    const rows = [
        `| workload | items | drawn by | ms | ${PEERS.join(" ms | ")} ms | times cheaper | target |`,
        `|${" --- |".repeat(8)}`,
    ];
    for (const [name, workload] of Object.entries(workloads)) rows.push(...(await contest(name, workload)));
    console.log(`Chromium ${browser.version()}, median time on the main thread\n\n${rows.join("\n")}`);
} finally {
    await browser.close();
    server.close();
}
