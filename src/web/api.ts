// The package's types. Each call is one of the C library's, and its headers in include/afterglow say more.
//
// A call that loads or creates throws an AfterglowError. A call of the game's loop returns false for a stale handle or
// a refused value, and tells the world's `log` once.

export type Vector3 = ArrayLike<number>;

export interface WorldOptions {
    /** The game's +y points down; effects look the same. */
    yDown?: boolean;
    /** Game units to one unit of an effect file (1). */
    unit?: number;
    seed?: number;
    maxInstances?: number;
    maxItems?: number;
    /** A folder's URL. Paths are then relative to it, and nothing outside it is fetched. */
    root?: string | URL;
    /** For mesh files, which the package cannot read by itself. What it throws becomes the load's error. */
    readMesh?: (bytes: Uint8Array, path: string) => MeshData;
    /** Hears each different mistake that is not thrown, once (console.warn). Must not call into the world. */
    log?: (message: string) => void;
    /** Where afterglow.wasm is (beside the module). */
    wasmUrl?: string | URL;
}

/** Owns everything else, in a WebAssembly memory of its own. */
export interface World {
    /** Fetches an effect and all the files that it names. Each call makes a new effect, so load once and spawn often. */
    loadEffect(url: string | URL): Promise<Effect>;
    /** `url` stands for the text in messages, and the effect's files are found beside it. */
    loadEffectText(text: string, url?: string | URL): Promise<Effect>;
    /** PNG, JPEG, BMP or TGA. */
    loadTexture(url: string | URL): Promise<Asset>;
    /** Aseprite or TexturePacker JSON, with its images. */
    loadSheet(url: string | URL): Promise<Sheet>;
    /** Needs the world's `readMesh`. */
    loadMesh(url: string | URL): Promise<Asset>;
    /** Gives a file's content, which is then not fetched. Whatever was loaded from the file is reloaded. */
    setFile(url: string | URL, content: string | Uint8Array): void;

    createTexture(texture: TextureData): Asset;
    /** Effects name it "game:NAME". */
    createMesh(mesh: MeshData, name?: string): Asset;
    /** Cuts a texture into equal frames, named "0", "1" and so on. */
    createSheet(texture: Asset, columns: number, rows: number): Sheet;
    /** At the origin, 32 by 32, with the whole texture and the pivot at the centre. Keep it, and change it in place. */
    createPose(): Pose;
    /** Draws into the host's own context, and carries on when that is lost and restored. */
    createRenderer(gl: WebGL2RenderingContext): Renderer;

    /** Shows the rectangle with these edges. Where y points down, `bottom` is greater than `top`. */
    camera2d(left: number, right: number, bottom: number, top: number): Camera;
    /** +y is up. `fov` is the vertical angle in degrees. */
    camera3d(eye: Vector3, target: Vector3, fov: number, aspect: number, near: number, far: number): Camera;

    /** Moves every instance on by `dt` seconds. */
    update(dt: number): void;
    /** The last update's events, earliest first. */
    events(): EffectEvent[];
    /** One of the game's own sprites, which the next `buildDrawList` sorts among the effects and uses up. */
    addSprite(pose: Pose, options?: SpriteOptions): boolean;
    /** Lists what the camera sees, for `Renderer.draw`. With `share`, as it was that far through the last update. */
    buildDrawList(camera: Camera, share?: number): void;

    setTimeScale(scale: number): boolean;
    setGroupTimeScale(group: number, scale: number): boolean;
    /** The game's quality slider, from 0 to 1. */
    setDensity(density: number): boolean;
    setReducedFlashing(reduced: boolean): void;
    /** Moves the whole world at once. Move the camera alike. */
    shift(x: number, y: number, z?: number): boolean;
    /** Destroys all instances of some groups. Bit n is group n (all). */
    destroyGroups(groups?: number): void;
    /** For rollback. It serves this build of the package, and is not a storage format. */
    saveSnapshot(): Uint8Array;
    restoreSnapshot(snapshot: Uint8Array): void;
    stats(): Stats;
    /** Destroys its renderers too. Later calls do nothing, and loads throw. */
    destroy(): void;
}

export interface Effect {
    /** As it is since the last reload. */
    info(): EffectInfo;
    /** Its clock reads 0 at the end of the next update. One that the world's budget drops is not alive. */
    spawn(options?: SpawnOptions): Instance;
    spawnAt(x: number, y: number, z?: number): Instance;
    /** Its instances play on with the new text, or after a failure with the old. A later call cancels one that waits. */
    reload(text: string): Promise<void>;
    /** Destroys its instances too. */
    unload(): void;
}

export interface SpawnOptions {
    pose?: Pose;
    constants?: Record<ConstantName, number | ArrayLike<number>>;
    seed?: number;
    /** From 0 to 31: for time scales and cameras. */
    group?: number;
    /** Stay after finishing, for `restart`; otherwise the instance frees itself. */
    keep?: boolean;
    /** May use the last eighth of the world's budgets. */
    important?: boolean;
}

/** One of the effect's "constants", a register such as "c3.zw", or "style.scale", ".tint", ".hue" or ".density". */
export type ConstantName = string;

/** None of its calls but `setFigure` makes garbage. */
export interface Instance {
    /** As in events. */
    readonly id: bigint;
    /** Each sets the constant's first components and leaves the others. */
    setFloat(name: ConstantName, value: number): boolean;
    setVector(name: ConstantName, values: ArrayLike<number>): boolean;
    /** 0xRRGGBBAA. */
    setColor(name: ConstantName, color: number): boolean;
    /** The pose at the end of the next update. It is copied. */
    setPose(pose: Pose): boolean;
    /** A character of several sprites, in drawing order. */
    setPoseParts(parts: readonly Pose[]): boolean;
    /** A pose that shows a figure in place of its picture or mesh. Give it before each update; it is copied. */
    setFigure(pose: Pose, figure: Figure): boolean;
    setTimeScale(scale: number): boolean;
    /** Nothing more is born; live items finish. */
    stop(): boolean;
    /** Items and pose history go; emission goes on. */
    clear(): boolean;
    /** The clock goes to 0; live items stay. */
    restart(): boolean;
    /** The new pose is not joined to the last. */
    teleport(): boolean;
    isAlive(): boolean;
    destroy(): void;
}

/** Where an instance is, and what its character looks like. */
export interface Pose {
    /** x, y, z. */
    readonly position: Float32Array;
    /** Degrees, from +x towards +y. */
    rotation: number;
    /** x, y, z; negative to mirror. */
    readonly scale: Float32Array;
    /** Of the picture, before `scale`. */
    readonly size: Float32Array;
    /** The point of the picture at `position`: 0,0 is its top left, 1,1 its bottom right. */
    readonly pivot: Float32Array;
    /** Left, top, right, bottom; 0,0 is the image's top left. */
    readonly uv: Float32Array;
    /** Lower orders draw first. */
    order: number;
    /** 3D effects: a quaternion x, y, z, w, applied after `rotation`. */
    readonly orientation: Float32Array;
    /** The picture lies in `uv` turned a quarter clockwise, as atlas packers store it. */
    rotated: boolean;
    /** null: a plain quad. */
    setTexture(texture: Asset | null): void;
    /** 3D effects: afterimages and clones copy this mesh in place of a quad. */
    setMesh(mesh: Asset | null): void;
}

/** A character of meshes and bones, which lies in the space of its pose. */
export interface Figure {
    /** `bone` carries a mesh that has no skin, such as a sword. */
    meshes: readonly { mesh: Asset; texture?: Asset; bone?: number }[];
    /** A column-major 4x4 matrix for each, from the mesh's space: a joint times its inverse bind. */
    bones: ArrayLike<number>;
}

/** A texture, sheet or mesh. */
export interface Asset {
    readonly id: number;
    /** Undoes one load or create. The asset goes when nothing else uses it either. */
    release(): void;
}

export interface Sheet extends Asset {
    /** The number of the frame with that name, or -1. */
    find(name: string): number;
    /** The number of the frame that a looping animation shows after `seconds`, or -1. null stands for all frames. */
    animate(animation: string | null, seconds: number): number;
    /** Makes the pose show a frame. `pivot` is a point of the untrimmed frame (the sheet's pivot, or the centre). */
    pose(frame: number, pose: Pose, pivot?: ArrayLike<number>): boolean;
}

export interface TextureData {
    /** Effects name it "game:NAME". Creating it again replaces it under the same handle. */
    name?: string;
    width: number;
    height: number;
    /** RGBA, copied. An ImageData's `data` will do. */
    pixels?: Uint8Array | Uint8ClampedArray;
    /** The game's own texture, which stays the game's. Give it a `name`, and lend it again after a lost context. */
    native?: WebGLTexture;
    premultiplied?: boolean;
    /** The first row is the picture's bottom, as in a render target. */
    bottomUp?: boolean;
    /** The game keeps drawing into `native`; a copy of a pose keeps the picture as it was. */
    redrawn?: boolean;
}

/** Triangles, anticlockwise from outside, in flat arrays as three.js keeps them. */
export interface MeshData {
    positions: ArrayLike<number>;
    normals: ArrayLike<number>;
    /** 0,0 is the image's top left, so an OBJ file's v becomes 1 - v. */
    uvs?: ArrayLike<number>;
    /** RGBA, from 0 to 255 (white). */
    colors?: ArrayLike<number>;
    /** A skin: for each vertex, four indices into a figure's bones, and their weights. */
    joints?: ArrayLike<number>;
    weights?: ArrayLike<number>;
    /** (each three vertices are a triangle) */
    indices?: ArrayLike<number>;
}

export interface SpriteOptions {
    /** 0xRRGGBBAA, which multiplies the picture (white). */
    color?: number;
    /** Filter the texture; otherwise use the nearest texel. */
    smooth?: boolean;
    /** It faces the camera, and is tested and sorted by depth. */
    is3d?: boolean;
}

/** Matrices are column-major, as in GL and three.js. The view looks along its -z. */
export interface Camera {
    view: ArrayLike<number>;
    projection: ArrayLike<number>;
    reversedDepth?: boolean;
    /** Bit n hides the instances of group n. */
    hiddenGroups?: number;
}

/** Draws into whatever framebuffer and viewport the host has set, and puts back all the state that it touches. */
export interface Renderer {
    /** Uploads what is new and compiles snippets, to keep that out of a frame. Throws if a snippet has a mistake. */
    prepare(): void;
    /** Draws the world's last list, or its runs with from <= order < to. Does nothing while the context is lost. */
    draw(from?: number, to?: number): void;
    /**
     * Optional. Between these two, draws leave the renderer's state behind. The end restores the host's, or resets it to
     * that of a new context. That is much the cheapest in a browser, but a host that caches state must then be told.
     */
    begin(ending: "restore" | "reset"): void;
    end(): void;
    /** It is copied, and holds until the next call. */
    setScene(scene: Scene): boolean;
    /** Summed over the draws of the latest list. */
    stats(): RendererStats;
    destroy(): void;
}

export interface Scene {
    /** What the target's colours are ("ask": linear on a float or sRGB target, otherwise encoded). */
    colors?: "ask" | "encoded" | "linear";
    /** The scene before the effects, in textures that are not attached to the target (copied from it when needed). */
    color?: WebGLTexture;
    depth?: WebGLTexture;
    /** For elements that are `lit`. The colours are linear. */
    toLight?: Vector3;
    light?: Vector3;
    ambient?: Vector3;
}

export interface EffectEvent {
    type: "cue" | "collision" | "finished";
    /** It came before, in an update that `restoreSnapshot` undid. */
    replayed: boolean;
    /** An instance's `id`. */
    instance: bigint;
    /** The element's; "" for "finished". */
    name: string;
    position: number[];
    normal: number[];
    /** A cue's "value", or the speed of an impact. */
    value: number;
    /** Seconds of the instance's time before the end of the update. */
    ago: number;
}

export interface EffectInfo {
    name: string;
    /** 2 or 3. */
    dimensions: number;
    frameRate: number;
    /** It has afterimages or clones. */
    usesPicture: boolean;
    constants: ConstantInfo[];
}

export interface ConstantInfo {
    name: string;
    comment: string;
    type: "float" | "int" | "color";
    /** One number for each of its components; a colour's are from 0 to 1. */
    initial: number[];
    /** The least and the most; both 0 if the file gives none. */
    range: number[];
}

export interface Stats {
    instances: number;
    items: number;
    /** In the last draw list. */
    sprites: number;
    runs: number;
    /** Bytes held. */
    memory: number;
    /** This and the rest count from the world's creation. */
    allocations: number;
    droppedItems: number;
    droppedInstances: number;
    droppedEvents: number;
    refused: number;
    lanes: string;
}

export interface RendererStats {
    drawCalls: number;
    bytesUploaded: number;
    sceneCopies: number;
}
