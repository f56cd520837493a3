#include "effect/params.h"

#include "assets/builtin.h"
#include "base/clock.h"
#include "base/memory.h"
#include "formula/curve.h"

#include <afterglow/draw.h>

#define AFTERIMAGE (1u << AG_KIND_AFTERIMAGE)
#define CLONES (1u << AG_KIND_CLONES)
#define PARTICLES (1u << AG_KIND_PARTICLES)
#define RIBBON (1u << AG_KIND_RIBBON)
#define MODEL (1u << AG_KIND_MODEL)
#define CUE (1u << AG_KIND_CUE)
#define EFFECT (1u << AG_KIND_EFFECT)
#define RING (1u << AG_KIND_RING)
#define NODES AG_KINDS_WITH(AG_IS_NODE)
#define ALL AG_KINDS_WITH(0)
#define VISIBLE AG_KINDS_WITH(AG_SHOWS)
#define SPRITES AG_KINDS_WITH(AG_DRAWS_SPRITES)
#define GHOSTS AG_KINDS_WITH(AG_COPIES_POSE)
#define BODIES (SPRITES & ~GHOSTS)
#define CARDS AG_KINDS_WITH(AG_DRAWS_CARDS)
#define LEAVERS AG_KINDS_WITH(AG_LEAVES_ITEMS)
#define NAME_OF(with, kind, type, traits) [kind] = #type,

#define IS_LENGTH .length_power = 1
#define IS_PER_LENGTH .length_power = (-1)
#define FAR 1e9f
#define EVER AG_FOREVER
#define WORDS(...)                                                                                                     \
    (const char *const[]) {                                                                                            \
        __VA_ARGS__, NULL                                                                                              \
    }

/* Comes before a row's help. Only tools show that, so the npm package leaves it out of its download. */
#ifdef AG_NO_HELP
#define HELP true ? "":
#else
#define HELP
#endif

// clang-format off
/* A row's last arguments are its help, then any other fields by name. */
#define ROW(id, name, kinds, type, when, x, y, z, w, min, max, ...) \
    {AG_##id, {name, kinds, AG_TYPE_##type, AG_WHEN_##when, {x, y, z, w}, min, max, SECTION, .help = HELP __VA_ARGS__}}
#define ONE(id, name, kinds, type, when, x, min, max, ...) ROW(id, name, kinds, type, when, x, 0, 0, 0, min, max, __VA_ARGS__)
#define VECTOR(id, name, kinds, type, when, x, y, z, ...) ROW(id, name, kinds, type, when, x, y, z, 0, -FAR, FAR, __VA_ARGS__)
#define EVENTS WORDS([AG_ON_DEATH] = "death", [AG_ON_BIRTH] = "birth", [AG_ON_COLLISION] = "collision", [AG_ON_FLIGHT] = "flight")
#define FOLLOWS(id, name, help) SETTING(id, name, ALL, CHOICE, AG_FOLLOW_ALWAYS, help, .list = "follow", .initial_text = "always from a node, never from a particle", \
    .choices = WORDS([AG_FOLLOW_ALWAYS] = "always", [AG_FOLLOW_BIRTH] = "birth", [AG_FOLLOW_NEVER] = "never", [AG_FOLLOW_NONE] = "none"))
#define SETTING(id, name, kinds, type, x, ...) ROW(id, name, kinds, type, LOAD, x, 0, 0, 0, 0, 0, __VA_ARGS__)

const ag_param_row ag_param_rows[] = {
#define SECTION "Timing"
    ONE(START, "start", ALL, TIME, SCHEDULE, 0, 0, EVER, "When the element begins, on the instance's clock."),
    ONE(DURATION, "duration", ALL, TIME, SCHEDULE, EVER, 0, EVER, "How long it emits or shows.", .initial_text = "until stopped"),
    ONE(LOOP, "loop", ALL, TIME, SCHEDULE, 0, 0, EVER, "The element's clock goes back to 0 this often; 0 for never."),
    ONE(ENABLED, "enabled", ALL, SWITCH, INSTANCE, 1, 0, 1, "While off, nothing is born and live items finish; clones, billboards, models, rings, beams and chains hide. On a node, it holds for all its children."),
    ONE(PREWARM, "prewarm", PARTICLES, TIME, SCHEDULE, 0, 0, 3600, "Begins as if it had already run this long."),
    ONE(VALUE, "value", CUE, NUMBER, INSTANCE, 1, -FAR, FAR, "A number for the game, such as a volume or a strength of shake."),
#undef SECTION
#define SECTION "Emission"
    ONE(INTERVAL, "interval", AFTERIMAGE, TIME, INSTANCE, 0.05f, 0, EVER, "The time between images; 0 for one in each update."),
    ONE(SPACING, "spacing", AFTERIMAGE, NUMBER, INSTANCE, 0, 0, FAR, "Above 0, the distance between images, in place of `interval`.", IS_LENGTH),
    ONE(MIN_SPEED, "min_speed", AFTERIMAGE, NUMBER, INSTANCE, 0, 0, FAR, "Images are skipped while the instance is slower than this.", IS_LENGTH),
    ONE(COUNT, "count", AFTERIMAGE, COUNT, INSTANCE, 10000, 0, 100000, "With this many alive, a new image replaces the oldest."),
    ONE(LIFETIME, "lifetime", AFTERIMAGE | RIBBON, TIME, BIRTH, 0.3f, 0, EVER, "How long an image, or a point of a trail, lasts."),
    ONE(FLICKER, "flicker", AFTERIMAGE, TIME, INSTANCE, 0, 0, EVER, "Odd and even images take turns to show for this long; 0 for no flicker."),
    ONE(COUNT, "count", CLONES, COUNT, INSTANCE, 3, 0, 1024, "How many clones follow."),
    ONE(DELAY, "delay", CLONES, TIME, INSTANCE, 0.1f, 0, 3600, "How far each clone lags behind the one before."),
    ONE(SAMPLE_RATE, "sample_rate", CLONES, NUMBER, INSTANCE, 0, 0, 10000, "Poses sampled a second; 0 for smooth movement."),
    ONE(HISTORY, "history", CLONES, TIME, INSTANCE, 2, 0, 3600, "The most that a clone can lag.", .initial_text = "2, or count x delay if longer"),
    ONE(RATE, "rate", PARTICLES, NUMBER, INSTANCE, 0, 0, FAR, "Particles a second; with a parent in flight, for each of its particles."),
    ONE(DISTANCE_RATE, "distance_rate", PARTICLES, NUMBER, INSTANCE, 0, 0, 1e6f, "Particles for each unit that the instance moves.", IS_PER_LENGTH),
    ONE(BURSTS, "bursts", PARTICLES, LIST, LOAD, 0, 0, AG_MAX_BURSTS, "Particles that are born together."),
    ONE(BURST_TIME, "time", PARTICLES, TIME, SCHEDULE, 0, 0, EVER, "When, on the element's clock; with a parent, how long after its event.", .list = "bursts"),
    ONE(BURST_COUNT, "count", PARTICLES, COUNT, INSTANCE, 10, 0, FAR, "How many particles.", .list = "bursts"),
    ONE(BURST_REPEAT, "repeat", PARTICLES, COUNT, INSTANCE, FAR, 0, FAR, "With `every`: how many times the burst fires in all.", .list = "bursts", .initial_text = "without end"),
    ONE(BURST_EVERY, "every", PARTICLES, TIME, SCHEDULE, 0, 0, EVER, "The time between repeats; 0 for a single burst.", .list = "bursts"),
    ONE(LIFETIME, "lifetime", PARTICLES, TIME, BIRTH, 1, 0, EVER, "How long a particle lives."),
    ONE(LIMIT, "limit", PARTICLES | RIBBON, COUNT, INSTANCE, 250000, 0, 16000000, "The most particles, or points of a trail, alive in one instance; births past it are dropped and counted."),
#undef SECTION
#define SECTION "Parent"
    SETTING(PARENT, "parent", ALL, NAME, 0, "The node, effect or particles that it hangs from."),
    SETTING(ON, "on", PARTICLES, CHOICE, AG_ON_DEATH, "Under particles: the event that fires `bursts`, or `flight` to emit at `rate`.", .choices = EVENTS),
    SETTING(ON, "on", ALL & ~PARTICLES, CHOICE, AG_ON_FLIGHT, "Under particles: ride on each in its `flight`, or play once where an event fell.", .choices = EVENTS),
    SETTING(FOLLOW, "follow", ALL, OBJECT, 0, "What it takes from its parent, beside the place."),
    FOLLOWS(FOLLOW_ROTATION, "rotation", "The parent's turn, with an aligned particle's heading."),
    FOLLOWS(FOLLOW_SCALE, "scale", "The parent's `scale`."),
    FOLLOWS(FOLLOW_COLOR, "color", "The parent's `color` and `opacity`."),
    SETTING(ENDS_WITH_PARENT, "ends_with_parent", PARTICLES, FLAG, 0, "Its particles die when their parent ends, and do not live out their lives."),
    SETTING(FILE, "file", EFFECT, EFFECT_FILE, 0, "The effect file that plays here, beside this one."),
    SETTING(SET, "set", EFFECT, CONSTANTS, 0, "That file's constants, as expressions over this one's: {\"size\": \"2 * power\"}."),
#undef SECTION
#define SECTION "Ribbon"
    SETTING(FORM, "form", RIBBON, CHOICE, AG_FORM_TRAIL, "A trail behind one point, a sword's sweep between `offset` and `tip`, a beam to `to`, or a chain through the particles of its `parent`.", .choices = WORDS([AG_FORM_TRAIL] = "trail", [AG_FORM_SWORD] = "sword", [AG_FORM_BEAM] = "beam", [AG_FORM_CHAIN] = "chain")),
    ONE(WIDTH, "width", RIBBON, NUMBER, LIVE, 8, 0, FAR, "Of all but a sword, times the pose's scale. `life` runs along a ribbon from its head to its end.", IS_LENGTH),
    VECTOR(TIP, "tip", RIBBON, VECTOR, BIRTH, 32, 0, 0, "A sword's far point, given as `offset` is. With it, a chain spans from `offset` to here at each particle.", IS_LENGTH),
    VECTOR(TO, "to", RIBBON, POINT, LIVE, 0, 0, 0, "A beam's far end, in the world.", .initial_text = "at `tip`"),
    SETTING(ROUNDED, "rounded", RIBBON, FLAG, 1, "Off joins the points of a trail, sword or chain by straight lines, as for lightning."),
    ONE(SEGMENTS, "segments", RIBBON, COUNT, INSTANCE, 16, 1, 1024, "How many straight pieces make a beam."),
    ONE(NOISE, "noise", RIBBON, NUMBER, LIVE, 0, 0, FAR, "How far a beam strays from its line; the ends stay fixed.", IS_LENGTH),
    ONE(NOISE_RATE, "noise_rate", RIBBON, NUMBER, INSTANCE, 20, 0, 1000, "New shapes of a beam a second."),
    ONE(TILE, "tile", RIBBON, NUMBER, LIVE, 0, 0, FAR, "The length of one repeat of the texture; 0 stretches it over the ribbon.", IS_LENGTH),
    SETTING(TILE_FROM, "tile_from", RIBBON, CHOICE, AG_TILE_FROM_HEAD, "The repeats of `tile` move with the head of a trail or sword, or stay where they were laid.", .choices = WORDS([AG_TILE_FROM_HEAD] = "head", [AG_TILE_FROM_WORLD] = "world")),
    ONE(SCROLL, "scroll", RIBBON, NUMBER, INSTANCE, 0, -1e6f, 1e6f, "Repeats a second that the texture moves away from the head."),
#undef SECTION
#define SECTION "Ring"
    ONE(RADIUS, "radius", RING, NUMBER, LIVE, 32, 0, FAR, "Of the outer circle.", IS_LENGTH),
    ONE(INNER_RADIUS, "inner_radius", RING, NUMBER, LIVE, 0, 0, FAR, "Of the inner circle; 0 makes a disc.", .initial_text = "3/4 of `radius`", IS_LENGTH),
    ONE(HEIGHT, "height", RING, NUMBER, LIVE, 0, -FAR, FAR, "How far the outer circle lies along the axis, which in 3D is +y.", IS_LENGTH),
    ONE(INNER_HEIGHT, "inner_height", RING, NUMBER, LIVE, 0, -FAR, FAR, "The same for the inner circle.", IS_LENGTH),
    ONE(MIDDLE, "middle", RING, NUMBER, LIVE, 0.5f, 0, 1, "Where the middle of the picture and `middle_color` lie, from the inner circle to the outer."),
    ONE(ARC, "arc", RING, NUMBER, LIVE, 360, -360, 360, "Degrees that it covers, anticlockwise from +x; clockwise if negative."),
    ONE(SEGMENTS, "segments", RING, COUNT, LIVE, 64, 3, 1024, "How many straight pieces make a whole circle; 6 makes a hexagon."),
    ROW(INNER_COLOR, "inner_color", RING, COLOR, LIVE, 1, 1, 1, 1, 0, 1, "Multiplies `color` at the inner circle."),
    ROW(MIDDLE_COLOR, "middle_color", RING, COLOR, LIVE, 1, 1, 1, 1, 0, 1, "Multiplies `color` at `middle`.", .initial_text = "halfway between the other two"),
    ROW(OUTER_COLOR, "outer_color", RING, COLOR, LIVE, 1, 1, 1, 1, 0, 1, "Multiplies `color` at the outer circle."),
#undef SECTION
#define SECTION "Place"
    VECTOR(POSITION, "position", LEAVERS, POINT, BIRTH, 0, 0, 0, "In the world. Live for particles in local space and for beams.", .initial_text = "the pose's position"),
    VECTOR(OFFSET, "offset", LEAVERS, VECTOR, BIRTH, 0, 0, 0, "From `position`; turns, scales and mirrors with the pose.", IS_LENGTH),
    VECTOR(POSITION, "position", ALL & ~LEAVERS, POINT, LIVE, 0, 0, 0, "In the world.", .initial_text = "the pose's position"),
    VECTOR(OFFSET, "offset", ALL & ~LEAVERS, VECTOR, LIVE, 0, 0, 0, "From `position`; turns, scales and mirrors with the pose.", IS_LENGTH),
    ONE(PART, "part", ALL, COUNT, SCHEDULE, 0, 0, 255, "The part of the pose that it follows, such as a hand. Above 0, afterimages and clones copy that part alone. While the pose has no such part, it counts as 0."),
    ONE(ORDER, "order", GHOSTS, NUMBER, LIVE, -1, -FAR, FAR, "Added to the copied pose's order; lower draws first."),
    ONE(ORDER, "order", PARTICLES, NUMBER, LIVE, 0, -FAR, FAR, "Added to the pose's order, for each particle; lower draws first."),
    ONE(ORDER, "order", (VISIBLE & ~GHOSTS & ~PARTICLES) | NODES, NUMBER, INSTANCE, 0, -FAR, FAR, "Added to the pose's order; lower draws first."),
    VECTOR(ORDER_SLOPE, "order_slope", PARTICLES, VECTOR, LIVE, 0, 0, 0, "Added to a particle's order for each unit that it lies from the pose, along each axis. [0, -1] draws lower ones in front."),
    VECTOR(DRIFT, "drift", AFTERIMAGE, VECTOR, LIVE, 0, 0, 0, "Units a second that an image moves; turns and mirrors with its pose.", IS_LENGTH),
    VECTOR(PATH, "path", PARTICLES, VECTOR, LIVE, 0, 0, 0, "Added to where a particle has flown; turns, scales and mirrors with the pose. Forces and collisions leave it out.", IS_LENGTH),
    SETTING(SPACE, "space", PARTICLES | RIBBON, CHOICE, AG_SPACE_WORLD, "Particles, or a trail's points, stay where they were born, or move with the instance or parent.", .choices = WORDS([AG_SPACE_WORLD] = "world", [AG_SPACE_LOCAL] = "local")),
    SETTING(SHAPE, "shape", PARTICLES, CHOICE, AG_SHAPE_POINT, "Where particles are born. In 3D a circle or ring lies across `direction`. A `picture` is the character, whose pixels give them their colours.", .choices = WORDS([AG_SHAPE_POINT] = "point", [AG_SHAPE_LINE] = "line", [AG_SHAPE_BOX] = "box", [AG_SHAPE_CIRCLE] = "circle", [AG_SHAPE_SPHERE] = "sphere", [AG_SHAPE_RING] = "ring", [AG_SHAPE_CONE] = "cone", [AG_SHAPE_MESH] = "mesh", [AG_SHAPE_PICTURE] = "picture")),
    VECTOR(BIRTH_OFFSET, "birth_offset", PARTICLES, VECTOR, BIRTH, 0, 0, 0, "Added to a particle's place in the shape. Unlike `offset`, it leaves the emitter where it is.", IS_LENGTH),
    VECTOR(TURN, "turn", PARTICLES, VECTOR, LIVE, 0, 0, 0, "Degrees about x, then y, then z, by which a particle is turned about the emitter: at birth its place and velocity, and always its `path`, `acceleration`, picture and children."),
    SETTING(SURFACE, "shape_mesh", PARTICLES, MESH, 0, "The mesh on whose surface particles are born, with `\"shape\": \"mesh\"`."),
    ONE(SPOTS, "spots", PARTICLES, COUNT, BIRTH, 0, 0, 1e6f, "Above 0, births take turns at this many evenly spaced spots of the shape, in order of `index`. Those of a point are directions within `spread`."),
    SETTING(EMIT_FROM, "emit_from", PARTICLES, CHOICE, AG_FROM_VOLUME, "All through the shape, or on its edge or surface.", .choices = WORDS([AG_FROM_VOLUME] = "volume", [AG_FROM_EDGE] = "edge")),
    VECTOR(EXTENT, "extent", PARTICLES, VECTOR, BIRTH, 32, 32, 32, "A box's full size, or a line from end to end; both are centred. It also multiplies a `shape_mesh`.", .initial_text = "[32, 32, 32]; for a mesh, [1, 1, 1]", IS_LENGTH),
    ONE(RADIUS, "radius", PARTICLES, NUMBER, BIRTH, 16, 0, FAR, "Of a circle, a sphere, a ring or a cone's wide end.", IS_LENGTH),
    ONE(INNER_RADIUS, "inner_radius", PARTICLES, NUMBER, BIRTH, 12, 0, FAR, "Of a ring's hole.", IS_LENGTH),
    ONE(LENGTH, "length", PARTICLES, NUMBER, BIRTH, 32, 0, FAR, "Of a cone, from its point along `direction`.", IS_LENGTH),
    ONE(ARC, "arc", PARTICLES, NUMBER, BIRTH, 360, 0, 360, "The part of a circle or ring that is used; in 2D it is centred on `direction`."),
#undef SECTION
#define SECTION "Motion"
    ONE(SPEED, "speed", PARTICLES, NUMBER, BIRTH, 0, -FAR, FAR, "Units a second along `direction`.", IS_LENGTH),
    VECTOR(DIRECTION, "direction", PARTICLES, VECTOR, BIRTH, 0, 1, 0, "Normalised; turns and mirrors with the pose."),
    ONE(SPREAD, "spread", PARTICLES, NUMBER, BIRTH, 0, 0, 360, "The full angle around `direction`."),
    ONE(OUTWARD, "outward", PARTICLES, NUMBER, BIRTH, 0, -FAR, FAR, "Added speed away from the shape's centre.", IS_LENGTH),
    ONE(INHERIT, "inherit", PARTICLES, NUMBER, BIRTH, 0, -100, 100, "The share of the instance's, or the parent particle's, velocity that is added."),
    VECTOR(VELOCITY, "velocity", PARTICLES, VECTOR, BIRTH, 0, 0, 0, "Added velocity; turns, scales and mirrors with the pose.", IS_LENGTH),
    VECTOR(ACCELERATION, "acceleration", PARTICLES, VECTOR, LIVE, 0, 0, 0, "Turns, scales and mirrors as `velocity` does, so it is a thrust and not the world's `gravity`.", IS_LENGTH),
    VECTOR(GRAVITY, "gravity", PARTICLES, VECTOR, LIVE, 0, 0, 0, "Acceleration, in the particles' space.", IS_LENGTH),
    ONE(DRAG, "drag", PARTICLES, NUMBER, LIVE, 0, 0, 1e4f, "Speed falls by a factor of e in 1 / `drag` seconds."),
    ONE(RADIAL, "radial", PARTICLES, NUMBER, LIVE, 0, -FAR, FAR, "Acceleration away from the emitter.", IS_LENGTH),
    ONE(TANGENTIAL, "tangential", PARTICLES, NUMBER, LIVE, 0, -FAR, FAR, "Acceleration anticlockwise around the emitter; in 3D, around `axis`.", IS_LENGTH),
    VECTOR(ATTRACTOR, "attractor", PARTICLES, POINT, LIVE, 0, 0, 0, "The point in the world that `attraction` and `homing` lead towards.", .initial_text = "the pose's position"),
    ONE(ATTRACTION, "attraction", PARTICLES, NUMBER, LIVE, 0, -FAR, FAR, "Acceleration towards `attractor`.", IS_LENGTH),
    ONE(HOMING, "homing", PARTICLES, NUMBER, LIVE, 0, 0, 30, "Steers its velocity towards `attractor`: the angle between them falls by a factor of e in about 1 / `homing` seconds."),
    ONE(ORBIT, "orbit", PARTICLES, NUMBER, LIVE, 0, -1e4f, 1e4f, "Degrees a second that it is carried anticlockwise around the emitter, beside its own velocity; in 3D, around `axis`."),
    ONE(TURBULENCE, "turbulence", PARTICLES, NUMBER, LIVE, 0, 0, FAR, "The strength of a swirling field of acceleration.", IS_LENGTH),
    ONE(TURBULENCE_SPEED, "turbulence_speed", PARTICLES, NUMBER, LIVE, 0, 0, FAR, "How fast such swirls carry a particle along, which leaves its own velocity as it is.", IS_LENGTH),
    ONE(TURBULENCE_SIZE, "turbulence_size", PARTICLES, NUMBER, LIVE, 64, 1e-4f, FAR, "The width of a swirl.", IS_LENGTH),
    ONE(TURBULENCE_RATE, "turbulence_rate", PARTICLES, NUMBER, INSTANCE, 0.5f, 0, 1000, "How many times a second the swirls change."),
    ONE(SPEED_SCALE, "speed_scale", PARTICLES, NUMBER, LIVE, 1, 0, 1e6f, "Multiplies the velocity with which a particle moves."),
    ONE(MAX_SPEED, "max_speed", PARTICLES, NUMBER, LIVE, FAR, 0, FAR, "Speed is held to this.", .initial_text = "none", IS_LENGTH),
#undef SECTION
#define SECTION "Collision"
    ONE(PLANES, "planes", PARTICLES, LIST, LOAD, 0, 0, AG_MAX_PLANES, "Endless walls and floors that particles hit from the front."),
    VECTOR(PLANE_POINT, "point", PARTICLES, POINT, LIVE, 0, 0, 0, "A point of the plane, in the world.", .list = "planes", .initial_text = "the pose's position"),
    VECTOR(PLANE_NORMAL, "normal", PARTICLES, VECTOR, LIVE, 0, 1, 0, "The way that the plane faces.", .list = "planes"),
    ONE(ATTRACTOR_RADIUS, "attractor_radius", PARTICLES, NUMBER, LIVE, 0, 0, FAR, "Above 0, particles hit a ball of this radius around `attractor`.", IS_LENGTH),
    SETTING(COLLIDE_WITH_GAME, "collide_with_game", PARTICLES, FLAG, 0, "Also test against the game's geometry, through the world's `collide` hook."),
    SETTING(COLLISION, "collision", PARTICLES, CHOICE, AG_COLLISION_BOUNCE, "What a hit does.", .choices = WORDS([AG_COLLISION_BOUNCE] = "bounce", [AG_COLLISION_DIE] = "die")),
    ONE(BOUNCE, "bounce", PARTICLES, NUMBER, LIVE, 0.5f, 0, 10, "The share of speed into a surface that comes back."),
    ONE(FRICTION, "friction", PARTICLES, NUMBER, LIVE, 0, 0, 100, "Speed lost along a surface, for each unit of speed that the surface takes."),
    SETTING(COLLISION_EVENTS, "collision_events", PARTICLES, FLAG, 0, "Tell the game of each hit."),
#undef SECTION
#define SECTION "Form"
    ROW(SIZE, "size", PARTICLES, SIZE, LIVE, 8, 8, 0, 0, -FAR, FAR, "Width and height.", IS_LENGTH),
    ROW(SIZE, "size", CARDS & ~PARTICLES, SIZE, LIVE, 32, 32, 0, 0, -FAR, FAR, "Width and height.", IS_LENGTH),
    ROW(SIZE, "size", MODEL, SIZE, LIVE, 1, 1, 0, 0, -FAR, FAR, "Multiplies the mesh's x and y; built-in meshes are 1 across.", IS_LENGTH),
    ROW(SCALE, "scale", VISIBLE | NODES, SIZE, LIVE, 1, 1, 0, 0, -FAR, FAR, "Multiplies the size, about the pivot. A ribbon's width takes its x."),
    ONE(SCALE_Z, "scale_z", PARTICLES | MODEL | RING | NODES, NUMBER, LIVE, 1, -FAR, FAR, "The scale along z, for a mesh, a ring's axis and children.", .initial_text = "the x of `scale`"),
    ROW(PIVOT, "pivot", CARDS, SIZE, LIVE, 0.5f, 0.5f, 0, 0, -1000, 1000, "The point of the picture at the item's position: [0, 0] is its top left."),
    VECTOR(MESH_PIVOT, "pivot", MODEL, VECTOR, LIVE, 0, 0, 0, "The point of the mesh, in its own coordinates, at the item's position."),
    ONE(ROTATION, "rotation", SPRITES | RING | NODES, NUMBER, LIVE, 0, -FAR, FAR, "Degrees anticlockwise, about the pivot. A ring turns about its axis, and a node about z."),
    ONE(SPIN, "spin", SPRITES | RING | NODES, NUMBER, LIVE, 0, -1e6f, 1e6f, "Degrees a second."),
    SETTING(UPRIGHT, "upright", CARDS | RING, FLAG, 0, "Facing the camera, or in 2D, the picture takes no turn from the pose, a parent or `turn`. Its motion still does."),
    SETTING(ALIGN, "align", PARTICLES, FLAG, 0, "Turn the picture's or mesh's +x along the velocity."),
    SETTING(ESSENTIAL, "essential", PARTICLES, FLAG, 0, "The game's density never thins these, as where they form a pattern or send events."),
    SETTING(FACE_OUTWARD, "face_outward", PARTICLES, FLAG, 0, "Turn its +x away from the shape's centre, as at its place of birth, in place of `align`."),
    ONE(STRETCH, "stretch", PARTICLES, TIME, LIVE, 0, 0, 1000, "Aligns, and adds the distance flown in this time to the width."),
    ONE(SNAP, "snap", GHOSTS | CARDS, NUMBER, LIVE, 0, 0, FAR, "Above 0, the picture's corner snaps to a grid of this step: 1 for pixel art."),
#undef SECTION
#define SECTION "Colour"
    ROW(COLOR, "color", VISIBLE | NODES, COLOR, LIVE, 1, 1, 1, 1, 0, 1, "Multiplies the texture; a node's multiplies its children's."),
    ONE(OPACITY, "opacity", VISIBLE | NODES, NUMBER, LIVE, 1, 0, 1, "Multiplies the colour's alpha."),
    ROW(ADD_COLOR, "add_color", VISIBLE, COLOR, LIVE, 0, 0, 0, 1, 0, 1, "Added after `color`, times its own alpha."),
    ONE(SILHOUETTE, "silhouette", VISIBLE, NUMBER, LIVE, 0, 0, 1, "Mixes the texture towards a solid shape of `color`."),
    SETTING(BLEND, "blend", VISIBLE, CHOICE, AG_BLEND_NORMAL, "How it meets what is behind it. `distort` bends that, and paints nothing.", .choices = WORDS([AG_BLEND_NORMAL] = "normal", [AG_BLEND_ADDITIVE] = "additive", [AG_BLEND_MULTIPLY] = "multiply", [AG_BLEND_SCREEN] = "screen", [AG_BLEND_SUBTRACT] = "subtract", [AG_BLEND_DISTORT] = "distort")),
    ONE(ADDITIVE, "additive", VISIBLE, NUMBER, LIVE, 0, 0, 1, "Moves the normal blend towards additive."),
#undef SECTION
#define SECTION "Picture"
    SETTING(TEXTURE, "texture", VISIBLE, TEXTURE, 0, "An image beside the effect file, `builtin:NAME` or `game:NAME`. It replaces a mesh file's own, and on afterimages and clones the pose's."),
    SETTING(FILTER, "filter", GHOSTS, CHOICE, AG_FILTER_PIXEL, "How the texture is enlarged.", .choices = WORDS([AG_FILTER_SMOOTH] = "smooth", [AG_FILTER_PIXEL] = "pixel")),
    SETTING(FILTER, "filter", VISIBLE & ~GHOSTS, CHOICE, AG_FILTER_SMOOTH, "How the texture is enlarged.", .choices = WORDS([AG_FILTER_SMOOTH] = "smooth", [AG_FILTER_PIXEL] = "pixel")),
    SETTING(SHEET, "sheet", CARDS, SHEET, 0, "A flipbook from Aseprite or TexturePacker JSON, in place of `texture`."),
    SETTING(ANIMATION, "animation", CARDS, NAME, 0, "The sheet's tag or animation; all frames if left out."),
    ROW(GRID, "grid", CARDS, GRID, LOAD, 1, 1, 0, 0, 1, 256, "Cuts `texture` into a flipbook of [columns, rows]."),
    SETTING(PLAY, "play", CARDS, CHOICE, AG_PLAY_LIFE, "The flipbook runs once over life, loops or plays once at `fps`, or holds `frame`.", .choices = WORDS([AG_PLAY_LIFE] = "life", [AG_PLAY_LOOP] = "loop", [AG_PLAY_ONCE] = "once", [AG_PLAY_HOLD] = "hold")),
    ONE(FRAME, "frame", CARDS, COUNT, LIVE, 0, 0, 1e6f, "The first frame shown; a range starts each item at random."),
    ONE(FPS, "fps", CARDS, NUMBER, LIVE, 0, 0, 10000, "Frames a second. Left out or written as 0, it is the sheet's pace or else 10, which a binding can multiply."),
    SETTING(BLEND_FRAMES, "blend_frames", CARDS, FLAG, 0, "Each frame of a flipbook fades into the next, where the two are packed alike."),
    ROW(UV, "uv", BODIES, VEC4, LIVE, 0, 0, 1, 1, 0, 1, "The part of the picture, or of the flipbook's frame, that shows: [left, top, right, bottom]. A reversed pair flips it."),
    ROW(TILES, "tiles", BODIES, SIZE, LIVE, 1, 1, 0, 0, 0, 1e4f, "How many times the picture repeats, across and down."),
    ROW(TILES, "tiles", RING, SIZE, LIVE, 1, 1, 0, 0, 0, 1e4f, "How many times the picture repeats along the arc, and from the outer circle to the inner."),
    ROW(UV_SCROLL, "uv_scroll", SPRITES | RING, SIZE, LIVE, 0, 0, 0, 0, -1e6f, 1e6f, "Repeats a second that the picture moves to its left and top. Of afterimages and clones, only meshes scroll."),
    ROW(UV_OFFSET, "uv_offset", BODIES | RING, SIZE, LIVE, 0, 0, 0, 0, -1e6f, 1e6f, "Repeats by which the picture is moved to its left and top."),
    SETTING(SHADER, "shader", VISIBLE, SHADER, 0, "A GLSL snippet beside the effect file."),
    ROW(SHADER_PARAMS, "shader_params", VISIBLE, VEC4, LIVE, 0, 0, 0, 0, -FAR, FAR, "Four numbers for the snippet."),
    SETTING(SHADER_TEXTURE, "shader_texture", VISIBLE, TEXTURE, 0, "A second texture for the snippet, such as a palette."),
#undef SECTION
#define SECTION "3D"
    SETTING(MESH, "mesh", PARTICLES, MESH, 0, "Draws particles as a mesh: a glTF, GLB or OBJ file, `builtin:NAME` or `game:NAME`."),
    SETTING(MESH, "mesh", MODEL, MESH, 0, "A glTF, GLB or OBJ file, `builtin:NAME` or `game:NAME`.", .initial_text = "builtin:cube"),
    SETTING(BACK_FACES, "back_faces", PARTICLES | MODEL, FLAG, 1, "Off leaves out a mesh's faces that point away from the camera."),
    ONE(DEPTH, "depth", PARTICLES | MODEL, NUMBER, LIVE, 1, -FAR, FAR, "A mesh's size along z, as a share of its width."),
    SETTING(FACING, "facing", GHOSTS | CARDS, CHOICE, AG_FACING_CAMERA, "In 3D: face the camera, turn towards it about `axis`, or stay fixed at `angles`.", .choices = WORDS([AG_FACING_CAMERA] = "camera", [AG_FACING_FIXED] = "fixed", [AG_FACING_AXIS] = "axis")),
    SETTING(FACING, "facing", RING, CHOICE, AG_FACING_FIXED, "In 3D: lie on the ground, turned by `angles`, or face the camera.", .choices = WORDS([AG_FACING_CAMERA] = "camera", [AG_FACING_FIXED] = "fixed")),
    SETTING(FACING, "facing", RIBBON, CHOICE, AG_FACING_CAMERA, "In 3D: face the camera, lie flat across `axis`, or turn towards the camera about `axis`.", .choices = WORDS([AG_FACING_CAMERA] = "camera", [AG_FACING_FIXED] = "fixed", [AG_FACING_AXIS] = "axis")),
    VECTOR(AXIS, "axis", RIBBON, VECTOR, LIVE, 0, 1, 0, "The way that a fixed ribbon faces, read at its head, or the axis that it turns about. In local space and on a beam it turns with the pose."),
    VECTOR(AXIS, "axis", GHOSTS | CARDS, VECTOR, LIVE, 0, 1, 0, "The picture's up, for `facing` about an axis. Also the axis of `tangential` and `orbit`."),
    VECTOR(ANGLES, "angles", SPRITES | RING | NODES, VECTOR, LIVE, 0, 0, 0, "Degrees about x, then y, then z, for nodes, meshes, rings and fixed pictures."),
    VECTOR(TUMBLE, "tumble", BODIES | RING | NODES, VECTOR, LIVE, 0, 0, 0, "Degrees a second, added to `angles`."),
    ONE(RIM, "rim", GHOSTS | PARTICLES | MODEL, NUMBER, LIVE, 0, 0, 1, "Lights a mesh's edges and clears its middle."),
    ONE(SHADE, "shade", GHOSTS | PARTICLES | MODEL, NUMBER, LIVE, 0, 0, 1, "Darkens a mesh's faces as they turn from the camera."),
    SETTING(DEPTH_SORT, "depth_sort", VISIBLE, FLAG, 1, "In 3D, draw back to front among all items of the same order. Off saves time and draw calls."),
    SETTING(DEPTH_WRITE, "depth_write", VISIBLE, FLAG, 0, "In 3D, write depth, for solid things. They draw first in their order, unsorted."),
    SETTING(DEPTH_TEST, "depth_test", VISIBLE, FLAG, 1, "In 3D, the scene hides what is behind it. Off draws over the scene, last in its order."),
#undef SECTION
#define SECTION "Scene"
    ONE(INTENSITY, "intensity", VISIBLE, NUMBER, LIVE, 1, 0, 60000, "Multiplies its light, which may pass white on a float target, for the game's bloom."),
    ONE(SOFT, "soft", VISIBLE, NUMBER, LIVE, 0, 0, FAR, "In 3D, it fades out over this distance in front of the scene, so that a floor does not slice it.", IS_LENGTH),
    ONE(NEAR_FADE, "near_fade", VISIBLE, NUMBER, LIVE, 0, 0, FAR, "In 3D, it fades out over this distance as it nears the camera.", IS_LENGTH),
    ONE(DEPTH_BIAS, "depth_bias", VISIBLE, NUMBER, LIVE, 0, -FAR, FAR, "In 3D, it counts as this much nearer the camera, so that it can lie on a floor.", IS_LENGTH),
    ONE(DISTORTION, "distortion", VISIBLE, NUMBER, LIVE, 8, -FAR, FAR, "With the blend `distort`: how far full red shifts the scene across, and full green up.", IS_LENGTH),
    ONE(LIT, "lit", VISIBLE, NUMBER, LIVE, 0, 0, 1, "How far it takes the scene's light. A sprite is lit as a ball, and a ribbon as a tube.", .initial_text = "0; with a `normal_map`, 1"),
    SETTING(NORMAL_MAP, "normal_map", VISIBLE, TEXTURE, 0, "The surface that the light falls on, laid out as its texture is. Red is right, and green is up."),
#undef SECTION
};

static const ag_vocabulary vocabulary = {
    .kinds = (const char *const[AG_KIND_COUNT + 1]){AG_KIND_TABLE(NAME_OF, 0)},
    .eases = ag_ease_names,
    .modes = WORDS([AG_MODE_ADD] = "add", [AG_MODE_MULTIPLY] = "multiply", [AG_MODE_REPLACE] = "replace"),
    .textures = ag_builtin_texture_names,
    .meshes = ag_builtin_mesh_names,
};
// clang-format on

const int ag_param_row_count = AG_COUNT_OF(ag_param_rows);

const ag_param_info *ag_param_at(int index) {
    return index >= 0 && index < ag_param_row_count ? &ag_param_rows[index].info : NULL;
}

const ag_vocabulary *ag_get_vocabulary(void) {
    return &vocabulary;
}

int ag_type_width(ag_type type) {
    static const int widths[] = {
        [AG_TYPE_NUMBER] = 1, [AG_TYPE_COUNT] = 1, [AG_TYPE_TIME] = 1,  [AG_TYPE_SWITCH] = 1, [AG_TYPE_SIZE] = 2,
        [AG_TYPE_VECTOR] = 3, [AG_TYPE_POINT] = 3, [AG_TYPE_COLOR] = 4, [AG_TYPE_VEC4] = 4};
    return (size_t)type < AG_COUNT_OF(widths) ? widths[type] : 0;
}
