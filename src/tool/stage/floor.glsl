// The background in linear light, with a floor of stone tiles at y = 0 in front of it. A unit is a tile.
uniform float has_floor;
uniform vec3 eye, right, up, ahead; // `right` and `up` reach the picture's edges, at a distance of 1
uniform vec2 depth_line;            // depth = x + y / distance
uniform vec3 pool;                  // the x and z where the floor is brightest, and how far that reaches
uniform vec3 to_light, light, ambient;

const vec3 STONE = vec3(0.084, 0.093, 0.118), HAZE = vec3(0.011, 0.015, 0.028);
const float JOINT = 0.012, BEVEL = 0.035;

float hash(vec2 cell) {
    vec3 p = fract(cell.xyx * vec3(0.1031, 0.1030, 0.0973));
    p += dot(p, p.yzx + 33.33);
    return fract((p.x + p.y) * p.z) - 0.5;
}

float noise(vec2 at) {
    vec2 cell = floor(at), s = smoothstep(0.0, 1.0, at - cell);
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), s.x), mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), s.x), s.y);
}

// The share of a pixel that lies on stripes, which run from each whole number for `width`.
vec2 stripes(vec2 at, vec2 pixel, float width) {
    vec2 low = at - 0.5 * pixel, high = at + 0.5 * pixel;
    return ((floor(high) - floor(low)) * width + min(fract(high), width) - min(fract(low), width)) / pixel;
}

vec3 tiles(vec2 at, vec2 pixel) {
    vec2 cell = floor(at), within = at - cell;
    float blur = max(pixel.x, pixel.y), own = hash(cell + 17.0);
    // Each detail fades before it is finer than a pixel, or it would shimmer.
    vec3 kept = clamp(1.0 - blur * vec3(2.5, 5.0, 14.0), 0.0, 1.0);
    vec2 edge = clamp(2.0 * min(within, 1.0 - within) / pixel, 0.0, 1.0);
    vec2 grain = mat2(0.8, 0.6, -0.6, 0.8) * within + 40.0 * own;
    vec3 details = vec3(0.3 * own + 0.3 * (mod(cell.x + cell.y, 2.0) - 0.5), 0.34 * noise(3.0 * grain),
                        0.22 * noise(13.0 * grain));
    float tone = 1.0 + dot(details, kept) * edge.x * edge.y;
    vec2 slope = stripes(at + BEVEL, pixel, BEVEL) - stripes(at, pixel, BEVEL);
    vec2 stone = 1.0 - 0.8 * stripes(at + JOINT, pixel, 2.0 * JOINT);
    float facing = max(dot(normalize(vec3(slope.x, 1.0, slope.y)), to_light), 0.0) + 0.25 * dot(slope, slope);
    return STONE * tone * stone.x * stone.y * (ambient + light * facing);
}

void main() {
    vec4 behind = texelFetch(image, ivec2(gl_FragCoord.xy), 0);
    fragment = vec4(to_linear(behind.rgb / max(behind.a, 1e-6)) * behind.a, behind.a);
    gl_FragDepth = 1.0;
    if (has_floor == 0.0)
        return;
    vec3 ray = ahead + (2.0 * uv.x - 1.0) * right + (2.0 * uv.y - 1.0) * up, way = normalize(ray);
    float glow = 1.0 / (1.0 + 30.0 * way.y * way.y);
    fragment.rgb += HAZE * glow * behind.a;

    float distance = eye.y / max(-ray.y, 1e-4);
    vec2 at = eye.xz + ray.xz * distance, away = (at - pool.xy) / pool.z;
    vec2 pixel = max(abs(dFdx(at)) + abs(dFdy(at)), 1e-4);
    if (ray.y < 0.0 && eye.y > 0.0) {
        float fade = 1.0 / (1.0 + dot(away, away));
        fragment = mix(fragment, vec4(tiles(at, pixel), 1.0), fade * sqrt(fade));
        // A hair further, so that what lies exactly on the floor does not flicker.
        gl_FragDepth = clamp(depth_line.x + depth_line.y / (1.001 * distance), 0.0, 1.0);
    }
}
