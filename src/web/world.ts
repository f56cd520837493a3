import instantiate, { type Module, type Pointer } from "./afterglow.js";
import type * as api from "./api.js";
import { AssetHandle, SheetHandle } from "./assets.js";
import type { Core } from "./core.js";
import { EffectHandle } from "./effect.js";
import { AfterglowError } from "./error.js";
import { Files } from "./files.js";
import { encode, Heap } from "./heap.js";
import { ag_camera, ag_event, ag_game_sprite, ag_stats, ag_texture_desc, ag_world_desc } from "./layout.js";
import { createMeshReader, describeMesh } from "./meshes.js";
import { Names } from "./names.js";
import { PoseBytes } from "./pose.js";
import { GLRenderer } from "./renderer.js";
import { array, float, int } from "./struct.js";

const ALL_GROUPS = 0xffffffff;

/** Worlds share nothing. One is enough for most games. */
export async function createWorld(options: api.WorldOptions = {}): Promise<api.World> {
    const { wasmUrl } = options;
    const module = await instantiate(wasmUrl ? { locateFile: () => String(wasmUrl) } : {}).catch((cause: unknown) => {
        const place = wasmUrl ?? "afterglow.wasm";
        throw new AfterglowError(`${place}: error: cannot be loaded, so check \`wasmUrl\`: ${cause}`, "file");
    });
    return new WasmWorld(module, options);
}

/** An ag_report_fn, which passes on mistakes and leaves out news. An exception must not unwind the library. */
function createLog(heap: Heap, log: (message: string) => void): Pointer {
    const hear = (_user: Pointer, report: Pointer) => {
        const { status, message } = heap.readError(report);
        try {
            if (status !== "ok") log(message);
        } catch (thrown) {
            reportError(thrown);
        }
    };
    return heap.c.addFunction(hear, "vpp");
}

class WasmWorld implements api.World {
    private readonly core: Core;
    private readonly renderers = new Set<api.Renderer>();

    constructor(c: Module, { root, readMesh, log = console.warn, ...options }: api.WorldOptions) {
        const heap = new Heap(c);
        const files = new Files(heap, root);
        ag_world_desc.write(c, heap.scratch, {
            ...options,
            root: root === undefined ? 0 : heap.name("."),
            files: files.createHooks(),
            readMesh: createMeshReader(heap, readMesh),
            log: createLog(heap, log),
        });
        this.core = {
            c,
            heap,
            files,
            names: new Names(c),
            world: c._ag_world_create(heap.scratch),
            list: 0,
            figures: [],
        };
        if (!this.core.world) throw new AfterglowError("error: out of memory", "memory");
    }

    async loadEffect(url: string | URL): Promise<api.Effect> {
        return new EffectHandle(this.core, await this.load("_ag_effect_load", url));
    }

    async loadEffectText(text: string, url: string | URL = "effect"): Promise<api.Effect> {
        const { c, heap, files } = this.core;
        const bytes = encode(text);
        const path = files.pathOf(url);
        const id = await files.load((error) =>
            c._ag_effect_load_text(this.core.world, heap.bytes(bytes), bytes.length, heap.bytes(path), error),
        );
        return new EffectHandle(this.core, id);
    }

    async loadTexture(url: string | URL): Promise<api.Asset> {
        return new AssetHandle(this.core, await this.load("_ag_texture_load", url));
    }

    async loadSheet(url: string | URL): Promise<api.Sheet> {
        return new SheetHandle(this.core, await this.load("_ag_sheet_load", url));
    }

    async loadMesh(url: string | URL): Promise<api.Asset> {
        return new AssetHandle(this.core, await this.load("_ag_mesh_load", url));
    }

    setFile(url: string | URL, content: string | Uint8Array): void {
        const { c, files, world } = this.core;
        files.set(files.pathOf(url), typeof content === "string" ? encode(content) : new Uint8Array(content));
        if (c._ag_reload_changed(world)) this.core.list = 0;
    }

    createTexture({ name, pixels, native, ...texture }: api.TextureData): api.Asset {
        const { c, heap, names, world } = this.core;
        if (pixels && pixels.length !== texture.width * texture.height * 4)
            throw new AfterglowError("error: `pixels` must have 4 bytes for each of width times height", "argument");
        const id = heap.checked((error) => {
            const desc = { ...texture, name: heap.bytes(name), pixels: heap.bytes(pixels), native: names.lend(native) };
            return c._ag_texture_create(world, heap.value(ag_texture_desc, desc), error);
        });
        return new AssetHandle(this.core, id);
    }

    createMesh(mesh: api.MeshData, name?: string): api.Asset {
        const { c, heap, world } = this.core;
        const id = heap.checked((error) => c._ag_mesh_create(world, describeMesh(heap, mesh, name), error));
        return new AssetHandle(this.core, id);
    }

    createSheet(texture: api.Asset, columns: number, rows: number): api.Sheet {
        const { c, heap, world } = this.core;
        const id = heap.checked((error) => c._ag_sheet_from_grid(world, texture.id, columns, rows, error));
        return new SheetHandle(this.core, id);
    }

    createPose(): api.Pose {
        const { c, heap } = this.core;
        c._ag_default_pose(heap.scratch);
        return PoseBytes.load(new PoseBytes(), c, heap.scratch);
    }

    createRenderer(gl: WebGL2RenderingContext): api.Renderer {
        const renderer: api.Renderer = new GLRenderer(this.core, gl, () => this.renderers.delete(renderer));
        this.renderers.add(renderer);
        return renderer;
    }

    camera2d(left: number, right: number, bottom: number, top: number): api.Camera {
        const { c, heap } = this.core;
        c._ag_camera_2d(heap.scratch, left, right, bottom, top);
        return ag_camera.read(c, heap.scratch);
    }

    camera3d(
        eye: api.Vector3,
        target: api.Vector3,
        fov: number,
        aspect: number,
        near: number,
        far: number,
    ): api.Camera {
        const { c, heap } = this.core;
        const point = (value: api.Vector3) => heap.value(array(float, 3), value);
        heap.scope(() => c._ag_camera_3d(heap.scratch, point(eye), point(target), fov, aspect, near, far));
        return ag_camera.read(c, heap.scratch);
    }

    update(dt: number): void {
        const { c, figures, world } = this.core;
        c._ag_update(world, dt);
        while (figures.length > 0) c._free(figures.pop() ?? 0);
    }

    events(): api.EffectEvent[] {
        const { c, heap, world } = this.core;
        const events = c._ag_get_events(world, heap.scratch);
        return heap.readArray(ag_event, events, int.read(c, heap.scratch));
    }

    addSprite(pose: api.Pose, options: api.SpriteOptions = {}): boolean {
        const { c, heap, world } = this.core;
        ag_game_sprite.write(c, heap.scratch, options);
        PoseBytes.store(pose, c, heap.scratch + ag_game_sprite.offsets.pose);
        return !!c._ag_add_sprites(world, heap.scratch, 1);
    }

    buildDrawList(camera: api.Camera, share = 1): void {
        const { c, heap, world } = this.core;
        ag_camera.write(c, heap.scratch, camera);
        this.core.list = c._ag_build_draw_list_between(world, heap.scratch, share);
    }

    setTimeScale(scale: number): boolean {
        return !!this.core.c._ag_set_world_time_scale(this.core.world, scale);
    }

    setGroupTimeScale(group: number, scale: number): boolean {
        return !!this.core.c._ag_set_group_time_scale(this.core.world, group, scale);
    }

    setDensity(density: number): boolean {
        return !!this.core.c._ag_set_world_density(this.core.world, density);
    }

    setReducedFlashing(reduced: boolean): void {
        this.core.c._ag_set_reduced_flashing(this.core.world, reduced);
    }

    shift(x: number, y: number, z = 0): boolean {
        return !!this.core.c._ag_shift_world(this.core.world, x, y, z);
    }

    destroyGroups(groups = ALL_GROUPS): void {
        this.core.c._ag_destroy_groups(this.core.world, groups);
    }

    saveSnapshot(): Uint8Array {
        const { c, heap, world } = this.core;
        const size = c._ag_snapshot_save(world, 0, 0);
        return heap.scope(() => {
            const at = heap.temporary(size);
            c._ag_snapshot_save(world, at, size);
            return c.HEAPU8.slice(at, at + size);
        });
    }

    restoreSnapshot(snapshot: Uint8Array): void {
        const { c, heap, world } = this.core;
        heap.checked((error) => c._ag_snapshot_restore(world, heap.bytes(snapshot), snapshot.length, error));
    }

    stats(): api.Stats {
        const { c, heap, world } = this.core;
        c._ag_get_stats(heap.scratch, world);
        return ag_stats.read(c, heap.scratch);
    }

    destroy(): void {
        for (const renderer of this.renderers) renderer.destroy();
        this.core.c._ag_world_destroy(this.core.world);
        this.core.world = this.core.list = 0;
    }

    private load(call: `_ag_${"effect" | "texture" | "sheet" | "mesh"}_load`, url: string | URL): Promise<number> {
        const { c, heap, files } = this.core;
        const path = files.pathOf(url);
        return files.load((error) => c[call](this.core.world, heap.bytes(path), error));
    }
}
