// A static server and a headless Chromium, for the playground's tests and the benchmark.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { resolve } from "node:path";
import { type Browser, chromium } from "playwright-core";
import sirv from "sirv";

/** npm runs these programs in src/web/site. */
export const ROOT = resolve("../../..");

export async function serve(folder: string, headers: Record<string, string> = {}) {
    const files = sirv(folder, { dev: true, setHeaders: (response) => response.setHeaders(new Headers(headers)) });
    const server = createServer(files).listen(0, "127.0.0.1");
    await once(server, "listening");
    return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, close: () => server.close() };
}

export function launch(...args: string[]): Promise<Browser> {
    const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    return chromium.launch({
        executablePath,
        args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", ...args],
    });
}
