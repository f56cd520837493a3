import type { Module, Pointer } from "./afterglow.js";
import type { Files } from "./files.js";
import type { Heap } from "./heap.js";
import type { Names } from "./names.js";

/** What a world's objects share. */
export interface Core {
    readonly c: Module;
    readonly heap: Heap;
    readonly files: Files;
    readonly names: Names;
    /** 0 once it is destroyed, which the library takes as it does a stale handle. */
    world: Pointer;
    /** The last draw list, or 0 where it is no longer valid. */
    list: Pointer;
    /** The copies of figures, which the next update reads and then frees. */
    readonly figures: Pointer[];
}
