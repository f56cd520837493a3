layout(location = AG_INPUT_POSITION) in vec3 position;
layout(location = AG_INPUT_UV) in vec2 uv;
layout(location = AG_INPUT_PARAMS) in vec4 params;
layout(location = AG_INPUT_PAINT) in mat3x4 paint;

void main() {
    ag_put_strip_vertex(gl_VertexID, position, uv, paint);
    ag_params = params;
}
