// Each corner names a sprite or a strip's vertex, and a material. src/gl/layouts.h gives the bits.
layout(location = AG_INPUT_CORNER) in uint corner;

int ag_take_bits(inout uint word, int count) {
    int bits = int(word & ((1u << count) - 1u));
    word >>= count;
    return bits;
}

void main() {
    uint rest = corner;
    int index = ag_take_bits(rest, AG_INDEX_BITS);
    int material = ag_take_bits(rest, AG_MATERIAL_BITS);
    int source = ag_take_bits(rest, AG_SOURCE_BITS);
    ag_image = ag_material_image(material);
    ag_format = ag_material_format(material);
    ag_place = ag_material_place(material);
#ifdef AG_FINISH
    ag_normal_material = min(material + 1, AG_MOST_MATERIALS - 1);
#endif

    bool is_strip = source == AG_SOURCE_STRIP;
    ag_record record = ag_fetch_record(is_strip ? ag_page.ag_first_vertex_texel : 0, index);
    ag_source.ag_is_strip = float(is_strip);
    ag_source.ag_quad_level = -1.0;
#ifdef AG_HAS_STRIPS
    if (is_strip) {
        ag_put_strip_vertex(index, uintBitsToFloat(ag_vertex_position(record.texels)),
                            uintBitsToFloat(uvec2(ag_vertex_u(record.texels), ag_vertex_v(record.texels))),
                            ag_unpack_paint(ag_vertex_paint(record.texels)));
        return;
    }
#endif
    mat2x3 axes = source == AG_AXES_CAMERA ? ag_axes : mat2x3(1.0);
    float level = ag_put_corner(ag_unpack_item(record, index, axes, source == AG_AXES_DETAIL), gl_VertexID & 3);
    if (int(rest) != AG_LEVELS_BY_PIXEL)
        ag_source.ag_quad_level = level;
}
