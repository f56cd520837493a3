layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(location = 3) in vec4 add;
layout(location = 4) in vec4 style;
layout(location = 5) in vec4 params;

void main() {
    gl_Position = ag_view_projection * vec4(position, 1.0);
    ag_set_paint(color, add, style.x);
    ag_coord = uv;
    ag_edges = ag_frame_edges(vec4(0.0, 0.0, 1.0, 1.0));
    ag_style = vec4(0.0);
    ag_params = params;
}
