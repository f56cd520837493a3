// An instance is an ag_gl_piece: some of a copy, which moves from its place on the screen to the copy's cell.
// AG_SPRITE may come with AG_PICTURE. AG_MESH may come with AG_FIGURE, and that with AG_TRIANGLES.
layout(location = AG_INPUT_INSTANCE) in ivec4 piece;
layout(location = AG_INPUT_CELL) in vec4 cell;
layout(location = AG_INPUT_COPY) in vec4 copy;

#if defined(AG_SPRITE)
void put_vertex(ag_item item) {
#ifdef AG_PICTURE
    vec2 corner = vec2(piece.ag_start & 65535, piece.ag_start >> 16);
    ag_edges = item.edges = vec4(corner, corner + vec2(piece.ag_count & 65535, piece.ag_count >> 16));
    item.border = vec4(0.0);
#endif
    ag_put_corner(item, gl_VertexID);
}

#elif defined(AG_TRIANGLES)
void put_vertex(ag_item item) {
    vec2 position, uv;
    vec4 color;
    // Where other pieces have more triangles, the spare ones have no area.
    ag_read_corner(piece.ag_start + min(gl_VertexID, piece.ag_count - 1), position, color, uv);
    ag_put_mesh_vertex(item, vec3(position, 0.0), vec3(0.0), uv, color, 0.0);
    ag_style.ag_rim = ag_style.ag_shade = 0.0;
    ag_nudge_corner();
}

#else
layout(location = AG_INPUT_POSITION) in vec3 position;
layout(location = AG_INPUT_NORMAL) in vec3 normal;
layout(location = AG_INPUT_UV) in vec2 uv;
layout(location = AG_INPUT_COLOR) in vec4 color;
#ifdef AG_FIGURE
layout(location = AG_INPUT_BONES) in vec4 bones;
layout(location = AG_INPUT_WEIGHTS) in vec4 weights;
#endif

void put_vertex(ag_item item) {
#ifdef AG_FIGURE
    bool is_skinned = piece.ag_bone == AG_SKINNED;
    mat3x4 rows = ag_blend_bones(piece.ag_start, piece.ag_count, is_skinned ? bones : vec4(piece.ag_bone),
                                 is_skinned ? weights : vec4(1.0, 0.0, 0.0, 0.0));
    mat4x3 bone = transpose(rows);
    item.position += item.axes * bone[3];
    item.axes *= mat3(bone);
#endif
    ag_put_mesh_vertex(item, position, normal, uv, color, copy.ag_setback);
}
#endif

void main() {
    put_vertex(ag_read_item(piece.ag_record_number));
#ifdef AG_FIGURE
    ag_edges = ag_frame_edges(vec4(0.0, 0.0, 1.0, 1.0));
    ag_style.ag_rotated = 0.0;
#endif
    ag_cell = cell;
    ag_of_copy = vec3(copy.ag_shift, copy.ag_opacity);
    if (ag_canvas.ag_has_cells > 0.0) {
        vec2 offset = ag_target.ag_half_size + copy.ag_shift - ag_canvas.ag_half_size;
        gl_Position.xy = (gl_Position.xy * ag_target.ag_half_size + gl_Position.w * offset) / ag_canvas.ag_half_size;
        ag_lift.a = 1.0; // the patch adds the light
    }
}
