import type { Pointer } from "./afterglow.js";
import type { Renderer, RendererStats, Scene } from "./api.js";
import type { Core } from "./core.js";
import { AfterglowError } from "./error.js";
import { ag_gl_scene, ag_gl_stats, enums } from "./layout.js";
import type { Visit } from "./names.js";

export class GLRenderer implements Renderer {
    /** An ag_gl, or 0 from the loss of the context until the first call after it is restored. */
    private renderer: Pointer = 0;
    private readonly visit: Visit;
    private scene: Parameters<typeof ag_gl_scene.write>[2] = {};
    private isHeld = false;
    private isDestroyed = false;

    constructor(
        private readonly core: Core,
        private readonly gl: WebGL2RenderingContext,
        private readonly onDestroy: () => void,
    ) {
        if (typeof gl?.fenceSync !== "function")
            throw new AfterglowError("error: the renderer needs a WebGL 2 context", "gl");
        this.visit = { gl, context: core.c.GL.registerContext(gl, { majorVersion: 2 }), seen: [] };
        this.work(() => {});
        gl.canvas.addEventListener("webglcontextlost", this.abandon);
    }

    prepare(): void {
        const { c, heap } = this.core;
        this.work(() => heap.checked((error) => c._ag_gl_prepare(this.renderer, error)));
    }

    draw(from = -Infinity, to = Infinity): void {
        const { c, list } = this.core;
        if (list) this.work(() => c._ag_gl_draw_orders(this.renderer, list, from, to));
    }

    begin(ending: "restore" | "reset"): void {
        this.work(() => this.core.c._ag_gl_begin(this.renderer, enums.ag_gl_ending.indexOf(ending)));
        this.isHeld = true;
    }

    end(): void {
        this.isHeld = false;
        this.work(() => this.core.c._ag_gl_end(this.renderer));
    }

    setScene(scene: Scene): boolean {
        const { c, heap, names } = this.core;
        ag_gl_scene.write(c, heap.scratch, {
            ...scene,
            color: names.lend(scene.color),
            depth: names.lend(scene.depth),
        });
        if (this.renderer && !c._ag_gl_set_scene(this.renderer, heap.scratch)) return false;
        this.scene = ag_gl_scene.read(c, heap.scratch);
        return true;
    }

    stats(): RendererStats {
        const { c, heap } = this.core;
        c._ag_gl_get_stats(heap.scratch, this.renderer);
        return ag_gl_stats.read(c, heap.scratch);
    }

    destroy(): void {
        if (this.isDestroyed) return;
        const { c, names } = this.core;
        names.makeCurrent(this.visit);
        c._ag_gl_destroy(this.renderer);
        names.forget(this.visit);
        c.GL.deleteContext(this.visit.context);
        this.gl.canvas.removeEventListener("webglcontextlost", this.abandon);
        this.renderer = 0;
        this.isDestroyed = true;
        this.onDestroy();
    }

    private readonly abandon = (event: Event): void => {
        event.preventDefault(); // or the browser never restores the context
        this.core.c._ag_gl_abandon(this.renderer);
        this.core.names.forget(this.visit);
        this.renderer = 0;
        this.isHeld = false;
        this.scene = { ...this.scene, color: 0, depth: 0 };
    };

    private create(): void {
        const { c, heap, names, world } = this.core;
        // The renderer asks about any that is listed, and WebGL answers only once it is enabled.
        this.gl.getExtension("EXT_clip_control");
        this.renderer = heap.checked((error) => c._ag_gl_create(world, names.loader, error));
        ag_gl_scene.write(c, heap.scratch, this.scene);
        c._ag_gl_set_scene(this.renderer, heap.scratch);
    }

    /** Every GL call is made in here. */
    private work(calls: () => void): void {
        const { gl } = this;
        if (this.isDestroyed || gl.isContextLost()) return;
        // These two would change what the renderer uploads, and it does not know of them, since only WebGL has them.
        const flips = gl.getParameter(gl.UNPACK_FLIP_Y_WEBGL) as boolean;
        const premultiplies = gl.getParameter(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL) as boolean;
        if (flips) gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
        if (premultiplies) gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
        // Emscripten's note of this binding is stale once the host has run.
        Object.assign(gl, NOTHING_NOTED);
        this.core.names.makeCurrent(this.visit);
        try {
            if (!this.renderer) this.create();
            calls();
        } catch (error) {
            if (!gl.isContextLost()) throw error;
        } finally {
            if (!this.isHeld) this.core.names.forget(this.visit);
            if (flips) gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
            if (premultiplies) gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
        }
    }
}

const NOTHING_NOTED = { currentPixelUnpackBufferBinding: 0 };
