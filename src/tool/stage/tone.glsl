// From linear light and its bloom to the picture, in premultiplied sRGB.
uniform sampler2D spread;
uniform float bloom;

const float KNEE = 0.8;   // light below it is left as it is
const float SPILL = 0.03; // of light past white, into the other channels

vec3 rolled_off(vec3 color) {
    color += dot(max(color - 1.0, 0.0), vec3(SPILL));
    return min(color, KNEE) + (1.0 - KNEE) * (1.0 - exp(min(KNEE - color, 0.0) / (1.0 - KNEE)));
}

void main() {
    vec4 light = clamp(texelFetch(image, ivec2(uv * vec2(textureSize(image, 0))), 0), 0.0, 65000.0);
    if (bloom > 0.0)
        light.rgb += bloom * textureLod(spread, uv, 0.0).rgb;
    vec3 color = rolled_off(light.rgb);
    fragment = vec4(to_srgb(color), min(light.a, 1.0));
    // What alpha covers is encoded as a straight colour; the rest is added light.
    if (light.a < 0.998) {
        vec3 covered = min(color, light.a);
        fragment.rgb += to_srgb(covered / max(light.a, 1e-6)) * light.a - to_srgb(covered);
    } else {
        fragment.a = 1.0;
    }
}
