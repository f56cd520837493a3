// An instance is an ag_gl_patch.
layout(location = AG_INPUT_INSTANCE) in vec4 to;
layout(location = AG_INPUT_CELL) in vec4 from;
layout(location = AG_INPUT_COPY) in vec4 look;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(mix(to.xy, to.zw, corner) / ag_target.ag_half_size - 1.0, 0.5, 1.0);
    ag_coord = mix(from.xy, from.zw, corner);
    ag_gain = vec4(vec3(look.ag_strength), 1.0 - look.ag_additive * float(ag_mode.ag_heeds_additive));
#ifdef AG_FINISH
    int index = int(look.ag_finished_record);
    ag_read_finish(ag_finish_of_record(index), vec4(0.0));
#ifndef AG_DEPTH
    // With no depths of its own, it has that of its copy's origin.
    uvec4 first[1] = uvec4[1](ag_fetch(index * AG_SPRITE_TEXELS));
    vec4 origin = ag_view_projection * vec4(uintBitsToFloat(ag_sprite_position(first)), 1.0);
    gl_Position.z = clamp(origin.z / max(origin.w, 1e-12), 0.0, 1.0);
#endif
#endif
}
