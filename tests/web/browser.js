// Headless Chromium, and a server of the repository's files for it.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import sirv from "sirv";

const server = createServer(sirv(fileURLToPath(new URL("../..", import.meta.url)), { dev: true }));
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--enable-precise-memory-info"],
});

after(async () => {
    await browser.close();
    server.close();
});

/** What a correct page also makes the browser say. */
const HARMLESS = /GPU stall due to ReadPixels|CONTEXT_LOST_WEBGL|status of 404/;

/**
 * `complaints` gathers exceptions, warnings and GL errors.
 * @param {string} path from the repository's root
 */
export async function open(path) {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    /** @type {string[]} */
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => {
        if (["warning", "error"].includes(message.type()) && !HARMLESS.test(message.text()))
            complaints.push(message.text());
    });
    await page.goto(`http://127.0.0.1:${port}/${path}`);
    return { page, complaints };
}
