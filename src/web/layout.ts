// The structs and enums that cross between JavaScript and C. tests/web/drift.test.js holds them to the headers.
import {
    array,
    bool,
    choice,
    float,
    handle64,
    int,
    pointer,
    struct,
    text,
    uint8,
    uint16,
    uint32,
    uint64,
} from "./struct.js";

export const enums = {
    ag_status: ["ok", "file", "content", "limit", "memory", "argument", "handle", "snapshot", "gl"],
    ag_event_type: ["cue", "collision", "finished"],
    ag_constant_type: ["float", "int", "color"],
    ag_gl_ending: ["restore", "reset"],
    ag_gl_colors: ["ask", "encoded", "linear"],
} as const;

export const ag_error = struct({ status: choice(enums.ag_status), line: int, column: int, text: array(uint8, 1024) });

export const ag_allocator = struct({ allocate: pointer, release: pointer, user: pointer });
export const ag_files = struct({ read: pointer, stamp: pointer, user: pointer });
export const ag_jobs = struct({ parallelFor: pointer, workers: int, user: pointer });

export const ag_world_desc = struct({
    yDown: bool,
    unit: float,
    seed: uint32,
    maxInstances: int,
    maxItems: int,
    root: pointer,
    allocator: ag_allocator,
    files: ag_files,
    jobs: ag_jobs,
    readMesh: pointer,
    collide: pointer,
    log: pointer,
    user: pointer,
    lanes: uint32,
    replayDistance: float,
});

export const ag_stats = struct({
    instances: int,
    items: int,
    sprites: int,
    runs: int,
    memory: uint32,
    allocations: uint64,
    droppedItems: uint64,
    droppedInstances: uint64,
    droppedEvents: uint64,
    refused: uint64,
    lanes: text,
});

export const ag_spawn_desc = struct({
    pose: pointer,
    constants: pointer,
    constantCount: int,
    seed: uint32,
    group: int,
    keep: bool,
    important: bool,
});

export const ag_pose = struct({
    position: array(float, 3),
    rotation: float,
    scale: array(float, 3),
    size: array(float, 2),
    pivot: array(float, 2),
    uv: array(float, 4),
    order: float,
    orientation: array(float, 4),
    texture: uint32,
    mesh: uint32,
    rotated: bool,
});

export const ag_figure_mesh = struct({ mesh: uint32, texture: uint32, bone: int });

export const ag_figure = struct({
    meshes: pointer,
    bones: pointer,
    batches: pointer,
    meshCount: int,
    boneCount: int,
    batchCount: int,
});

export const ag_event = struct({
    type: choice(enums.ag_event_type),
    replayed: bool,
    instance: handle64,
    name: text,
    position: array(float, 3),
    normal: array(float, 3),
    value: float,
    ago: float,
});

export const ag_texture_desc = struct({
    name: pointer,
    width: int,
    height: int,
    native: uint32,
    pixels: pointer,
    premultiplied: bool,
    bottomUp: bool,
    redrawn: bool,
});

export const ag_mesh_vertex = struct({
    position: array(float, 3),
    normal: array(float, 3),
    uv: array(float, 2),
    color: array(uint8, 4),
});

export const ag_mesh_skin = struct({ bones: array(uint16, 4), weights: array(float, 4) });

export const ag_mesh_desc = struct({
    name: pointer,
    vertices: pointer,
    indices: pointer,
    vertexCount: int,
    indexCount: int,
    skin: pointer,
    rig: pointer,
    rigSize: uint32,
});

export const ag_mesh_request = struct({
    path: pointer,
    read: pointer,
    deliver: pointer,
    context: pointer,
    paint: pointer,
    paintContext: pointer,
});

export const ag_camera = struct({
    view: array(float, 16),
    projection: array(float, 16),
    reversedDepth: bool,
    hiddenGroups: uint32,
});

export const ag_game_sprite = struct({ pose: ag_pose, color: uint32, smooth: bool, is3d: bool });

export const ag_gl_stats = struct({ drawCalls: int, bytesUploaded: uint32, sceneCopies: int });

export const ag_gl_scene = struct({
    colors: choice(enums.ag_gl_colors),
    color: uint32,
    depth: uint32,
    toLight: array(float, 3),
    light: array(float, 3),
    ambient: array(float, 3),
});

export const ag_constant_info = struct({
    name: text,
    comment: text,
    type: choice(enums.ag_constant_type),
    first: int,
    count: int,
    initial: array(float, 4),
    range: array(float, 2),
});

export const ag_effect_info = struct({
    name: text,
    dimensions: int,
    frameRate: float,
    constants: pointer,
    constantCount: int,
    elementCount: int,
    usesPicture: bool,
});
