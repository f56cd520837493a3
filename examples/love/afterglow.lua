-- Afterglow for LOVE 11, through LuaJIT's FFI. It needs the shared libraries; docs/engines.md describes it.
local ffi = require("ffi")

-- Copied from the headers. A test compares them.
ffi.cdef([[
typedef struct ag_draw_list ag_draw_list;
typedef struct ag_mesh_request ag_mesh_request;
typedef struct ag_sweep ag_sweep;
typedef struct ag_world ag_world;
typedef struct ag_effect { uint32_t id; } ag_effect;
typedef struct ag_instance { uint64_t id; } ag_instance;
typedef struct ag_constant { uint32_t id; } ag_constant;
typedef struct ag_asset { uint32_t id; } ag_asset;
typedef enum ag_status { AG_OK, AG_ERROR_FILE, AG_ERROR_CONTENT, AG_ERROR_LIMIT, AG_ERROR_MEMORY, AG_ERROR_ARGUMENT,
    AG_ERROR_HANDLE, AG_ERROR_SNAPSHOT, AG_ERROR_GL } ag_status;
typedef struct ag_error { ag_status status; int line, column; char text[1024]; } ag_error;
typedef void ag_report_fn(void *user, const ag_error *report);
typedef struct ag_allocator { void *(*allocate)(void *user, size_t size); void (*release)(void *user, void *memory);
    void *user; } ag_allocator;
typedef struct ag_pose { float position[3]; float rotation; float scale[3]; float size[2]; float pivot[2]; float uv[4];
    float order; float orientation[4]; ag_asset texture; ag_asset mesh; bool rotated; } ag_pose;
ag_asset ag_texture_load(ag_world *world, const char *path, ag_error *error);
ag_asset ag_sheet_load(ag_world *world, const char *path, ag_error *error);
int ag_sheet_find(const ag_world *world, ag_asset sheet, const char *name);
int ag_sheet_animate(const ag_world *world, ag_asset sheet, const char *animation, double seconds);
bool ag_sheet_pose(const ag_world *world, ag_asset sheet, int frame, const float *pivot, ag_pose *pose);
typedef bool ag_mesh_reader(const ag_mesh_request *request, ag_error *error);
typedef struct ag_camera { float view[16], projection[16]; bool reversed_depth; uint32_t hidden_groups; } ag_camera;
ag_camera ag_camera_2d(float left, float right, float bottom, float top);
const ag_draw_list *ag_build_draw_list_between(ag_world *world, const ag_camera *camera, float share);
typedef struct ag_game_sprite { ag_pose pose; uint32_t color; bool smooth; bool is_3d; } ag_game_sprite;
bool ag_add_sprites(ag_world *world, const ag_game_sprite *sprites, int count);
typedef struct ag_files { int64_t (*read)(void *user, const char *path, void *buffer, size_t capacity); uint64_t
    (*stamp)(void *user, const char *path); void *user; } ag_files;
typedef struct ag_jobs { void (*parallel_for)(void *user, void (*task)(void *context, int index), void *context, int
    count); int workers; void *user; } ag_jobs;
typedef void ag_collide_fn(void *user, ag_sweep *sweeps, int count);
typedef enum ag_lanes_choice { AG_LANES_BEST, AG_LANES_PLAIN, AG_LANES_FOUR, AG_LANES_EIGHT } ag_lanes_choice;
typedef struct ag_world_desc { bool y_down; float unit; uint32_t seed; int max_instances; int max_items; const char
    *root; ag_allocator allocator; ag_files files; ag_jobs jobs; ag_mesh_reader *read_mesh; ag_collide_fn *collide;
    ag_report_fn *log; void *user; ag_lanes_choice lanes; float replay_distance; } ag_world_desc;
ag_world *ag_world_create(const ag_world_desc *desc);
void ag_world_destroy(ag_world *world);
void ag_update(ag_world *world, double dt);
bool ag_set_world_time_scale(ag_world *world, float scale);
bool ag_set_time_scale(ag_world *world, ag_instance instance, float scale);
bool ag_set_world_density(ag_world *world, float density);
bool ag_shift_world(ag_world *world, float x, float y, float z);
void ag_set_reduced_flashing(ag_world *world, bool reduced);
ag_effect ag_effect_load(ag_world *world, const char *path, ag_error *error);
void ag_effect_unload(ag_world *world, ag_effect effect);
void ag_watch(ag_world *world, ag_report_fn *report, void *user);
ag_constant ag_constant_find(ag_world *world, ag_effect effect, const char *name);
bool ag_set_vector(ag_world *world, ag_instance instance, ag_constant constant, const float *values, int count);
typedef struct ag_constant_value { ag_constant constant; float value[4]; } ag_constant_value;
typedef struct ag_spawn_desc { const ag_pose *pose; const ag_constant_value *constants; int constant_count; uint32_t
    seed; int group; bool keep; bool important; } ag_spawn_desc;
ag_instance ag_spawn(ag_world *world, ag_effect effect, const ag_spawn_desc *desc);
ag_instance ag_spawn_at(ag_world *world, ag_effect effect, float x, float y, float z);
void ag_destroy(ag_world *world, ag_instance instance);
void ag_destroy_groups(ag_world *world, uint32_t groups);
bool ag_is_alive(const ag_world *world, ag_instance instance);
ag_pose ag_default_pose(void);
bool ag_set_pose(ag_world *world, ag_instance instance, const ag_pose *pose);
bool ag_stop(ag_world *world, ag_instance instance);
bool ag_clear(ag_world *world, ag_instance instance);
bool ag_restart(ag_world *world, ag_instance instance);
bool ag_teleport(ag_world *world, ag_instance instance);
typedef enum ag_event_type { AG_EVENT_CUE, AG_EVENT_COLLISION, AG_EVENT_FINISHED } ag_event_type;
typedef struct ag_event { ag_event_type type; bool replayed; ag_instance instance; const char *name; float position[3];
    float normal[3]; float value; float ago; } ag_event;
const ag_event *ag_get_events(const ag_world *world, int *count);
typedef struct ag_gl ag_gl;
typedef void (*ag_gl_function)(void);
typedef ag_gl_function (*ag_gl_loader)(const char *name);
ag_gl *ag_gl_create(ag_world *world, ag_gl_loader loader, ag_error *error);
void ag_gl_destroy(ag_gl *gl);
bool ag_gl_prepare(ag_gl *gl, ag_error *error);
typedef enum ag_gl_colors { AG_GL_ASK, AG_GL_ENCODED, AG_GL_LINEAR } ag_gl_colors;
typedef struct ag_gl_scene { ag_gl_colors colors; uint32_t color, depth; float to_light[3], light[3], ambient[3]; }
    ag_gl_scene;
bool ag_gl_set_scene(ag_gl *gl, const ag_gl_scene *scene);
void ag_gl_draw_orders(ag_gl *gl, const ag_draw_list *list, float from, float to);
]])
ffi.cdef("ag_gl_function SDL_GL_GetProcAddress(const char *name);")

local core, renderer = ffi.load("afterglow_core"), ffi.load("afterglow_gl")
local sdl = ffi.os == "Windows" and ffi.load("SDL2") or ffi.C
local failure, values, count = ffi.new("ag_error"), ffi.new("float[4]"), ffi.new("int[1]")

local function check(succeeded)
    if not succeeded then error(ffi.string(failure.text), 3) end
end

-- Files come through love.filesystem, so that they can lie in a .love archive.
local read = ffi.cast("int64_t (*)(void *, const char *, void *, size_t)", function(_, path, buffer, capacity)
    local bytes = love.filesystem.read(ffi.string(path))
    if bytes and #bytes <= capacity then ffi.copy(buffer, bytes, #bytes) end
    return bytes and #bytes or -1
end)

-- LOVE gives a file's time in whole seconds, so while a file is that new, its content is compared too.
local known = {}
local stamp = ffi.cast("uint64_t (*)(void *, const char *)", function(_, path)
    path = ffi.string(path)
    local info, seen = love.filesystem.getInfo(path, "file"), known[path] or { version = 0 }
    if not info then return 0 end
    local new = math.abs(os.time() - (info.modtime or 0)) <= 1
    local bytes = (new or seen.bytes) and love.filesystem.read(path)
    if seen.modtime ~= info.modtime or seen.size ~= info.size or (seen.bytes and seen.bytes ~= bytes) then
        seen.version = seen.version + 1
    end
    seen.modtime, seen.size, seen.bytes = info.modtime, info.size, new and bytes
    known[path] = seen
    return seen.version
end)

local World = {}
World.__index = World

local function new_world()
    local desc = ffi.new("ag_world_desc", { y_down = true, files = { read = read, stamp = stamp } })
    local world = core.ag_world_create(desc)
    local gl = renderer.ag_gl_create(world, sdl.SDL_GL_GetProcAddress, failure)
    if gl == nil then core.ag_world_destroy(world) end
    check(gl ~= nil)
    local self = setmetatable({ world = world, gl = gl }, World)
    self:set_light()
    return self
end

-- Unless LOVE is gamma-correct, even its float canvases hold encoded colours.
function World:set_light(to_light, light, ambient)
    local colors = love.graphics.isGammaCorrect() and "AG_GL_ASK" or "AG_GL_ENCODED"
    local scene = { colors = colors, to_light = to_light or {}, light = light or {}, ambient = ambient or {} }
    renderer.ag_gl_set_scene(self.gl, ffi.new("ag_gl_scene", scene))
end

function World:release()
    renderer.ag_gl_destroy(self.gl)
    core.ag_world_destroy(self.world)
    if self.report then self.report:free() end
    self.gl, self.world, self.report = nil, nil, nil
end

for method, loader in pairs({ load = "ag_effect_load", texture = "ag_texture_load", sheet = "ag_sheet_load" }) do
    World[method] = function(self, path)
        local handle = core[loader](self.world, path, failure)
        check(handle.id ~= 0)
        return handle
    end
    jit.off(World[method])
end

-- These take the arguments of the C functions.
for name in ("effect_unload constant_find destroy is_alive set_pose stop clear restart teleport set_time_scale " ..
    "set_world_time_scale set_world_density set_reduced_flashing sheet_find sheet_animate sheet_pose"):gmatch("%S+") do
    local call = core["ag_" .. name]
    World[name] = function(self, ...) return call(self.world, ...) end
end

function World:prepare()
    check(renderer.ag_gl_prepare(self.gl, failure))
end

function World:watch(listener)
    if self.report then self.report:free() end
    self.report = ffi.cast("ag_report_fn *", function(_, report)
        listener(ffi.string(report.text), report.status == core.AG_OK)
    end)
    core.ag_watch(self.world, self.report, nil)
end

function World:spawn(effect, pose, keep, group)
    return core.ag_spawn(self.world, effect, ffi.new("ag_spawn_desc", { pose = pose, keep = keep, group = group }))
end

function World:spawn_at(effect, x, y, z)
    return core.ag_spawn_at(self.world, effect, x, y, z or 0)
end

function World:destroy_groups(...)
    for _, group in ipairs({ ... }) do
        if group % 1 ~= 0 or group < 0 or group > 31 then error("a group is a whole number from 0 to 31", 2) end
        core.ag_destroy_groups(self.world, 2 ^ group)
    end
end

function World:destroy_all()
    core.ag_destroy_groups(self.world, 0xffffffff)
end

function World:shift(x, y, z)
    return core.ag_shift_world(self.world, x, y, z or 0)
end

function World:set(instance, constant, x, y, z, w)
    values[0], values[1], values[2], values[3] = x, y or 0, z or 0, w or 0
    return core.ag_set_vector(self.world, instance, constant, values, w and 4 or z and 3 or y and 2 or 1)
end

-- AG_STYLE_SCALE and its like, which are macros and so out of the FFI's reach.
local function style(index) return ffi.new("ag_constant", 448 + index) end
local scale, tint, hue, density = style(0), style(1), style(2), style(3)

for method, constant in pairs({ set_scale = scale, set_hue = hue, set_density = density }) do
    World[method] = function(self, instance, value) return self:set(instance, constant, value) end
end

-- Takes a colour as love.graphics.setColor does.
function World:set_tint(instance, red, green, blue, alpha)
    if type(red) == "table" then red, green, blue, alpha = unpack(red) end
    return self:set(instance, tint, red, green, blue, alpha or 1)
end

local sprite = ffi.new("ag_game_sprite")

local function byte(share)
    return math.floor(math.min(math.max(share, 0), 1) * 255 + 0.5)
end

-- In LOVE's present colour, as love.graphics.draw would be. A clear one is left out, since C takes 0 for white.
function World:add_sprite(pose, filter)
    local red, green, blue, alpha = love.graphics.getColor()
    sprite.pose, sprite.smooth = pose, filter == "linear"
    sprite.color = ((byte(red) * 256 + byte(green)) * 256 + byte(blue)) * 256 + byte(alpha)
    return byte(alpha) == 0 or core.ag_add_sprites(self.world, sprite, 1)
end

function World:update(dt)
    core.ag_update(self.world, dt)
end

function World:events()
    local events, i = core.ag_get_events(self.world, count), -1
    local total = count[0]
    return function()
        i = i + 1
        if i < total then return ffi.string(events[i].name), events[i] end
    end
end

-- Follows LOVE's transform. LOVE keeps a canvas the other way up from the screen.
local function present_camera()
    local canvas = love.graphics.getCanvas()
    if type(canvas) == "table" then canvas = canvas[1][1] end
    local width, height = (canvas or love.graphics).getDimensions(canvas)
    local camera = core.ag_camera_2d(0, width, canvas and 0 or height, canvas and height or 0)
    local x, y = love.graphics.transformPoint(0, 0)
    local xx, xy = love.graphics.transformPoint(4096, 0)
    local yx, yy = love.graphics.transformPoint(0, 4096)
    local view = camera.view
    view[0], view[1], view[4], view[5] = (xx - x) / 4096, (xy - y) / 4096, (yx - x) / 4096, (yy - y) / 4096
    view[12], view[13] = x, y
    return camera
end

function World:draw_between(share, from, to)
    love.graphics.flushBatch()
    local list = core.ag_build_draw_list_between(self.world, present_camera(), share)
    renderer.ag_gl_draw_orders(self.gl, list, from or -math.huge, to or math.huge)
end

function World:draw(from, to)
    self:draw_between(1, from, to)
end

-- Compiled code may not call back into Lua, and these can.
jit.off(World.prepare)
jit.off(World.update)
jit.off(World.draw_between)

return { new_world = new_world, new_pose = core.ag_default_pose }
