// Ordinary sprites: one lookup, painted.
uniform sampler2D ag_texture;
out vec4 ag_fragment;

void main() {
    vec4 texel = textureLod(ag_texture, clamp(ag_lookup.xy, ag_bounds.xy, ag_bounds.zw), ag_lookup.z);
    texel.rgb *= max(texel.a, 1.0 - ag_format.x);
    ag_fragment = vec4(ag_painted(texel), texel.a * ag_lift.a) * ag_gain.a;
}
