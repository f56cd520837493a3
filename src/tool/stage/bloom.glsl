// A step down or up the bloom's chain: the mean of four filtered samples.
uniform vec2 reach;
uniform float white; // only light past this is kept
uniform float share; // of the result, where it is blended

const float BRIGHTEST = 24.0; // so that one spark cannot flood the picture

vec3 past_white(vec2 at) {
    vec3 color = clamp(textureLod(image, at, 0.0).rgb, 0.0, 65000.0);
    float peak = max(max(color.r, color.g), max(color.b, 1e-9));
    return color * clamp(peak - white, 0.0, BRIGHTEST) / peak;
}

void main() {
    vec2 across = vec2(reach.x, -reach.y);
    vec3 sum = past_white(uv - reach) + past_white(uv + reach) + past_white(uv - across) + past_white(uv + across);
    fragment = vec4(0.25 * sum, share);
}
