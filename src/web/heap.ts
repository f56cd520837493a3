// Room in the module's memory for what calls take and give.
import type { Module, Pointer } from "./afterglow.js";
import { AfterglowError } from "./error.js";
import { ag_error } from "./layout.js";
import type { Type } from "./struct.js";

const SCRATCH_SIZE = 2048;

export class Heap {
    /** For the arguments of one call that calls nothing back. */
    readonly scratch: Pointer;
    private readonly names = new Map<string, Pointer>();
    private readonly temporaries: Pointer[] = [];

    constructor(readonly c: Module) {
        this.scratch = this.allocate(SCRATCH_SIZE);
    }

    /** Zeroed, and the caller's to free. */
    allocate(size: number): Pointer {
        const at = this.c._calloc(size, 1);
        if (!at) throw new AfterglowError("error: out of memory", "memory");
        return at;
    }

    /** A name that a game passes in every frame is encoded once, and kept. */
    name(name: string): Pointer {
        let at = this.names.get(name);
        if (!at) {
            const bytes = encode(name);
            at = this.allocate(bytes.length + 1);
            this.c.HEAPU8.set(bytes, at);
            this.names.set(name, at);
        }
        return at;
    }

    /** The temporaries that `work` makes last until it ends. */
    scope<Result>(work: () => Result): Result {
        const outer = this.temporaries.length;
        try {
            return work();
        } finally {
            for (const at of this.temporaries.splice(outer)) this.c._free(at);
        }
    }

    temporary(size: number): Pointer {
        const at = this.allocate(size);
        this.temporaries.push(at);
        return at;
    }

    /** A temporary copy, with a zero after it. */
    bytes(content: string | Uint8Array | Uint8ClampedArray | undefined): Pointer {
        if (content === undefined) return 0;
        const bytes = typeof content === "string" ? encode(content) : content;
        const at = this.temporary(bytes.length + 1);
        this.c.HEAPU8.set(bytes, at);
        return at;
    }

    /** A temporary copy. */
    value<Written>(type: Type<unknown, Written>, value: Written): Pointer {
        const at = this.temporary(type.size);
        type.write(this.c, at, value);
        return at;
    }

    readArray<Read>(type: Type<Read, never>, at: Pointer, count: number): Read[] {
        return Array.from({ length: count }, (_, i) => type.read(this.c, at + i * type.size));
    }

    readError(at: Pointer): AfterglowError {
        const { status, line, column } = ag_error.read(this.c, at);
        return new AfterglowError(this.c.UTF8ToString(at + ag_error.offsets.text), status, line, column);
    }

    /** Makes a call that takes an ag_error, in a scope, and throws that if the result is 0. */
    checked(call: (error: Pointer) => number | boolean): number {
        return this.scope(() => {
            const error = this.temporary(ag_error.size);
            const result = Number(call(error));
            if (!result) throw this.readError(error);
            return result;
        });
    }
}

export function encode(text: string): Uint8Array {
    return new TextEncoder().encode(text);
}
