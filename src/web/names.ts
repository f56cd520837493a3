// GL knows objects by number, and Emscripten numbers only those that it made. Asked what is bound, it would take the
// host's objects for none, and the renderer would put back none. Here they get numbers too.
import type { Module, Pointer, Table } from "./afterglow.js";

export class Names {
    /** An ag_gl_loader. */
    readonly loader: Pointer;
    /** The renderer's that is at work. */
    private visit?: Visit;
    private readonly lent = new WeakMap<WebGLTexture, number>();

    constructor(private readonly c: Module) {
        const { GL } = c;
        // Emscripten never uses a number twice, so with a fence in each frame its tables would grow without end.
        GL.getNewId = (table) => {
            let name = 1;
            while (table[name]) name++;
            GL.counter = Math.max(GL.counter, name + 1);
            return name;
        };
        let getIntegerv: Pointer | undefined;
        const load = (name: Pointer) => {
            const found = c._emscripten_webgl_get_proc_address(name);
            if (c.UTF8ToString(name) !== "glGetIntegerv") return found;
            getIntegerv ??= this.answerBindings(found);
            return getIntegerv;
        };
        this.loader = c.addFunction(load, "pp");
    }

    /** The number of a texture that the game lends, for as long as the world lasts. */
    lend(texture: WebGLTexture | undefined): number {
        if (!texture) return 0;
        if (!this.lent.has(texture)) this.lent.set(texture, this.add(this.c.GL.textures, texture));
        return this.lent.get(texture) ?? 0;
    }

    makeCurrent(visit: Visit): void {
        this.visit = visit;
        this.c.GL.makeContextCurrent(visit.context);
    }

    /** Once the renderer has put the host's objects back, their numbers are free again. */
    forget(visit: Visit): void {
        for (const { table, name } of visit.seen) table[name] = null;
        visit.seen.length = 0;
    }

    private add(table: Table, object: object): number {
        const name = this.c.GL.getNewId(table);
        table[name] = object;
        return name;
    }

    private answerBindings(original: Pointer): Pointer {
        const { c } = this;
        const getOther = c.wasmTable.get(original);
        const { prototype: gl } = WebGL2RenderingContext;
        const tables = new Map<number, Table>([
            [gl.ARRAY_BUFFER_BINDING, c.GL.buffers],
            [gl.PIXEL_UNPACK_BUFFER_BINDING, c.GL.buffers],
            [gl.CURRENT_PROGRAM, c.GL.programs],
            [gl.DRAW_FRAMEBUFFER_BINDING, c.GL.framebuffers],
            [gl.READ_FRAMEBUFFER_BINDING, c.GL.framebuffers],
            [gl.SAMPLER_BINDING, c.GL.samplers],
            [gl.TEXTURE_BINDING_2D, c.GL.textures],
            [gl.VERTEX_ARRAY_BINDING, c.GL.vaos],
        ]);
        const getIntegerv = (question: number, answer: Pointer) => {
            const table = tables.get(question);
            if (!table || !this.visit) return getOther(question, answer);
            const object = this.visit.gl.getParameter(question) as object | null;
            let name = object ? table.indexOf(object) : 0;
            if (object && name < 0) {
                name = this.add(table, object);
                this.visit.seen.push({ table, name });
            }
            c.HEAP32[answer >> 2] = name;
        };
        return c.addFunction(getIntegerv, "vip");
    }
}

/** One renderer's stay in the host's context. */
export interface Visit {
    gl: WebGL2RenderingContext;
    /** Emscripten's number for it. */
    context: number;
    /** The host's objects that have numbers for now. */
    seen: { table: Table; name: number }[];
}
