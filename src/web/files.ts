// The library reads files at once, and a browser fetches them later. So a load is tried, the files that it missed are
// fetched, and it is tried again. Only the library knows which files an effect names.
import type { Pointer } from "./afterglow.js";
import { AfterglowError } from "./error.js";
import type { Heap } from "./heap.js";

/** Why a file could not be fetched. */
type Failures = Map<string, string>;

export class Files {
    private readonly contents = new Map<string, { bytes: Uint8Array; stamp: bigint }>();
    /** URLs that the game gave, which may have a query or be data: URLs. */
    private readonly urls = new Map<string, URL>();
    private readonly missed = new Set<string>();
    private readonly root?: URL;
    private stamps = 0n;

    constructor(
        private readonly heap: Heap,
        root?: string | URL,
    ) {
        if (root !== undefined) this.root = new URL(String(root).replace(/([^/])$/, "$1/"), document.baseURI);
    }

    /** An ag_files. */
    createHooks(): { read: Pointer; stamp: Pointer } {
        const { c } = this.heap;
        const read = (_user: Pointer, name: Pointer, buffer: Pointer, capacity: number) => {
            const path = c.UTF8ToString(name);
            const bytes = this.contents.get(path)?.bytes;
            if (!bytes) this.missed.add(path);
            else if (bytes.length <= capacity) c.HEAPU8.set(bytes, buffer);
            return BigInt(bytes?.length ?? -1);
        };
        const stamp = (_user: Pointer, name: Pointer) => this.contents.get(c.UTF8ToString(name))?.stamp ?? 0n;
        return { read: c.addFunction(read, "jpppp"), stamp: c.addFunction(stamp, "jpp") };
    }

    /** What the library calls the file: a path from the root or the origin, or "//host/path" on another origin. */
    pathOf(given: string | URL): string {
        const base = this.root ?? new URL(document.baseURI);
        const url = new URL(given, base);
        let path: string;
        if (this.root && url.href.startsWith(this.root.href)) path = url.pathname.slice(this.root.pathname.length);
        else if (!url.pathname.startsWith("/")) path = `/${url.protocol.slice(0, -1)}-${this.urls.size}`;
        else path = url.origin === base.origin ? url.pathname : `//${url.host}${url.pathname}`;
        path = decodeURIComponent(path);
        this.urls.set(path, url);
        return path;
    }

    set(path: string, bytes: Uint8Array): void {
        this.contents.set(path, { bytes, stamp: ++this.stamps });
    }

    /** Repeats a call that takes an ag_error until it succeeds, or fails with nothing more to fetch. */
    async load(call: (error: Pointer) => number | boolean): Promise<number> {
        const failures: Failures = new Map();
        const fetched = new Set<string>();
        for (;;) {
            this.missed.clear();
            try {
                return this.heap.checked(call);
            } catch (error) {
                const wanted = [...this.missed].filter((path) => !failures.has(path));
                if (wanted.length === 0) {
                    // The server may have it mended by the next try.
                    if (error instanceof AfterglowError && fetched.has(error.file)) this.contents.delete(error.file);
                    throw explained(error, failures);
                }
                for (const path of wanted) fetched.add(path);
                await Promise.all(wanted.map((path) => this.fetch(path, failures)));
            }
        }
    }

    private async fetch(path: string, failures: Failures): Promise<void> {
        try {
            const escaped = path.split("/").map(encodeURIComponent).join("/");
            const response = await fetch(this.urls.get(path) ?? new URL(escaped, this.root ?? document.baseURI));
            if (!response.ok) throw new Error(`HTTP status ${response.status}`);
            // Many servers answer for a missing file with their front page.
            if (response.headers.get("content-type")?.startsWith("text/html")) throw new Error("it is a web page");
            const bytes = new Uint8Array(await response.arrayBuffer());
            if (!this.contents.has(path)) this.set(path, bytes);
        } catch (error) {
            failures.set(path, error instanceof Error ? error.message : String(error));
        }
    }
}

/** To the library, the files are a game's archive. */
function explained(error: unknown, failures: Failures): unknown {
    const reason = [...failures.values()].pop();
    if (!(error instanceof AfterglowError) || !reason) return error;
    const message = error.message.replace("no such file in the game's archive", () => `cannot be fetched: ${reason}`);
    return new AfterglowError(message, error.status, error.line, error.column);
}
