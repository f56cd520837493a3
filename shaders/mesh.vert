layout(location = AG_INPUT_POSITION) in vec3 position;
layout(location = AG_INPUT_NORMAL) in vec3 normal;
layout(location = AG_INPUT_UV) in vec2 uv;
layout(location = AG_INPUT_COLOR) in vec4 color;

void main() {
    // Without depth writes a mesh needs two instances: its far side, then its near side over that.
    bool solid = ag_mode.ag_writes_depth != 0, front_only = ag_part.ag_first_side == AG_NEAR_SIDES_ONLY;
    int instance = gl_InstanceID + (front_only ? 0 : ag_part.ag_first_side);
    ag_item item = ag_read_item(solid || front_only ? instance : instance >> 1);
    float winding = float(ag_part.ag_winding);
    float mirror = determinant(item.axes) < 0.0 ? -winding : winding;
    ag_style.ag_side = front_only ? mirror : solid ? 0.0 : (instance & 1) == 1 ? mirror : -mirror;
    ag_put_mesh_vertex(item, position, normal, uv, color, 0.0);
}
