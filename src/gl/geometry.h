/* Vertex arrays: the quads of sprites, the strips of a list, and meshes. */
#pragma once

#include "context.h"

void ag_gl_create_quads(ag_gl *gl);
void ag_gl_create_strips(ag_gl *gl);
void ag_gl_create_mesh(ag_gl *gl, const ag_mesh_desc *desc, ag_gl_geometry *mesh);
void ag_gl_delete_geometry(ag_gl *gl, ag_gl_geometry *geometry);
void ag_gl_upload_strips(ag_gl *gl, const ag_draw_list *list); /* with their vertex array bound */
