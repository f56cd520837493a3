// What Emscripten's glue gives. The functions are the C library's own, with a handle passed as its id and a struct
// returned through a first pointer. tests/web/drift.test.js holds them to the headers.

export type Pointer = number;
type int = number;
type uint32_t = number;
type size_t = number;
type float = number;
type double = number;
/** Goes in as a boolean, and comes back as 0 or 1. */
type bool = boolean | number;
type ag_effect = number;
type ag_instance = bigint;
type ag_constant = number;
type ag_asset = number;
type ag_gl_ending = number;
type ag_gl_loader = Pointer;

export interface Library {
    _ag_world_create(desc: Pointer): Pointer;
    _ag_world_destroy(world: Pointer): void;
    _ag_update(world: Pointer, dt: double): void;
    _ag_set_world_time_scale(world: Pointer, scale: float): bool;
    _ag_set_group_time_scale(world: Pointer, group: int, scale: float): bool;
    _ag_set_time_scale(world: Pointer, instance: ag_instance, scale: float): bool;
    _ag_set_world_density(world: Pointer, density: float): bool;
    _ag_set_reduced_flashing(world: Pointer, reduced: bool): void;
    _ag_shift_world(world: Pointer, x: float, y: float, z: float): bool;
    _ag_get_stats(ag_stats: Pointer, world: Pointer): void;
    _ag_effect_load(world: Pointer, path: Pointer, error: Pointer): ag_effect;
    _ag_effect_load_text(world: Pointer, text: Pointer, size: size_t, name: Pointer, error: Pointer): ag_effect;
    _ag_effect_reload_text(world: Pointer, effect: ag_effect, text: Pointer, size: size_t, error: Pointer): bool;
    _ag_effect_unload(world: Pointer, effect: ag_effect): void;
    _ag_reload_changed(world: Pointer): int;
    _ag_constant_find(world: Pointer, effect: ag_effect, name: Pointer): ag_constant;
    _ag_set_vector(world: Pointer, instance: ag_instance, constant: ag_constant, values: Pointer, count: int): bool;
    _ag_set_color(world: Pointer, instance: ag_instance, constant: ag_constant, rrggbbaa: uint32_t): bool;
    _ag_spawn(world: Pointer, effect: ag_effect, desc: Pointer): ag_instance;
    _ag_spawn_at(world: Pointer, effect: ag_effect, x: float, y: float, z: float): ag_instance;
    _ag_destroy(world: Pointer, instance: ag_instance): void;
    _ag_destroy_groups(world: Pointer, groups: uint32_t): void;
    _ag_is_alive(world: Pointer, instance: ag_instance): bool;
    _ag_default_pose(ag_pose: Pointer): void;
    _ag_set_pose(world: Pointer, instance: ag_instance, pose: Pointer): bool;
    _ag_set_pose_parts(world: Pointer, instance: ag_instance, parts: Pointer, count: int): bool;
    _ag_set_figure(world: Pointer, instance: ag_instance, pose: Pointer, figure: Pointer): bool;
    _ag_stop(world: Pointer, instance: ag_instance): bool;
    _ag_clear(world: Pointer, instance: ag_instance): bool;
    _ag_restart(world: Pointer, instance: ag_instance): bool;
    _ag_teleport(world: Pointer, instance: ag_instance): bool;
    _ag_get_events(world: Pointer, count: Pointer): Pointer;
    _ag_snapshot_save(world: Pointer, buffer: Pointer, capacity: size_t): size_t;
    _ag_snapshot_restore(world: Pointer, snapshot: Pointer, size: size_t, error: Pointer): bool;

    _ag_texture_load(world: Pointer, path: Pointer, error: Pointer): ag_asset;
    _ag_texture_create(world: Pointer, desc: Pointer, error: Pointer): ag_asset;
    _ag_sheet_load(world: Pointer, path: Pointer, error: Pointer): ag_asset;
    _ag_sheet_from_grid(world: Pointer, texture: ag_asset, columns: int, rows: int, error: Pointer): ag_asset;
    _ag_sheet_find(world: Pointer, sheet: ag_asset, name: Pointer): int;
    _ag_sheet_animate(world: Pointer, sheet: ag_asset, animation: Pointer, seconds: double): int;
    _ag_sheet_pose(world: Pointer, sheet: ag_asset, frame: int, pivot: Pointer, pose: Pointer): bool;
    _ag_mesh_load(world: Pointer, path: Pointer, error: Pointer): ag_asset;
    _ag_mesh_create(world: Pointer, desc: Pointer, error: Pointer): ag_asset;
    _ag_asset_release(world: Pointer, asset: ag_asset): void;

    _ag_camera_2d(ag_camera: Pointer, left: float, right: float, bottom: float, top: float): void;
    _ag_camera_3d(
        ag_camera: Pointer,
        eye: Pointer,
        target: Pointer,
        fov: float,
        aspect: float,
        near_plane: float,
        far_plane: float,
    ): void;
    _ag_build_draw_list_between(world: Pointer, camera: Pointer, share: float): Pointer;
    _ag_add_sprites(world: Pointer, sprites: Pointer, count: int): bool;

    _ag_gl_create(world: Pointer, loader: ag_gl_loader, error: Pointer): Pointer;
    _ag_gl_destroy(gl: Pointer): void;
    _ag_gl_abandon(gl: Pointer): void;
    _ag_gl_prepare(gl: Pointer, error: Pointer): bool;
    _ag_gl_draw_orders(gl: Pointer, list: Pointer, from: float, to: float): void;
    _ag_gl_begin(gl: Pointer, ending: ag_gl_ending): void;
    _ag_gl_end(gl: Pointer): void;
    _ag_gl_set_scene(gl: Pointer, scene: Pointer): bool;
    _ag_gl_get_stats(ag_gl_stats: Pointer, gl: Pointer): void;

    _ag_inspect_effect(world: Pointer, effect: ag_effect, info: Pointer): bool;
}

/** An object's name in GL is its place in such a table. */
export type Table = (object | null)[];

/** The views are replaced when memory grows, so none may be kept over a call. */
export interface Module extends Library {
    HEAPU8: Uint8Array;
    HEAPU16: Uint16Array;
    HEAP32: Int32Array;
    HEAPU32: Uint32Array;
    HEAPF32: Float32Array;
    HEAPU64: BigUint64Array;
    _calloc(count: size_t, size: size_t): Pointer;
    _free(memory: Pointer): void;
    _emscripten_webgl_get_proc_address(name: Pointer): Pointer;
    UTF8ToString(text: Pointer): string;
    addFunction(callback: (...values: number[]) => unknown, signature: string): Pointer;
    wasmTable: { get(callback: Pointer): (...values: number[]) => number };
    GL: Record<"buffers" | "framebuffers" | "programs" | "samplers" | "textures" | "vaos", Table> & {
        counter: number;
        getNewId(table: Table): number;
        registerContext(gl: WebGL2RenderingContext, attributes: { majorVersion: number }): number;
        makeContextCurrent(context: number): void;
        deleteContext(context: number): void;
    };
}

export default function instantiate(options: { locateFile?: () => string }): Promise<Module>;
