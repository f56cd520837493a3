layout(location = AG_INPUT_POSITION) in vec3 position;
layout(location = AG_INPUT_UV) in vec2 uv;
layout(location = AG_INPUT_PARAMS) in vec4 params;
layout(location = AG_INPUT_PAINT) in mat3x4 paint;

void main() {
    gl_Position = ag_view_projection * vec4(position, 1.0);
    ag_set_paint(paint);
    ag_coord = uv;
    ag_edges = ag_frame_edges(vec4(0.0, 0.0, 1.0, 1.0));
    ag_style = vec4(0.0);
    ag_params = params;
}
