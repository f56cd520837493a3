// Hands the page's meshes to the library.
import type { Pointer } from "./afterglow.js";
import type { MeshData, WorldOptions } from "./api.js";
import { encode, type Heap } from "./heap.js";
import { ag_error, ag_mesh_desc, ag_mesh_request, ag_mesh_skin, ag_mesh_vertex } from "./layout.js";
import { array, uint32 } from "./struct.js";

/** A temporary ag_mesh_desc. */
export function describeMesh(heap: Heap, mesh: MeshData, name?: string): Pointer {
    const vertexCount = Math.floor(mesh.positions.length / 3);
    const vertices = heap.temporary(vertexCount * ag_mesh_vertex.size);
    const { joints, weights = [] } = mesh;
    const skin = joints ? heap.temporary(vertexCount * ag_mesh_skin.size) : 0;
    for (let i = 0; i < vertexCount; i++) {
        const part = (values: ArrayLike<number>, length: number) =>
            Array.from({ length }, (_, k) => values[i * length + k]);
        ag_mesh_vertex.write(heap.c, vertices + i * ag_mesh_vertex.size, {
            position: part(mesh.positions, 3),
            normal: part(mesh.normals, 3),
            uv: mesh.uvs && part(mesh.uvs, 2),
            color: mesh.colors ? part(mesh.colors, 4) : [255, 255, 255, 255],
        });
        if (joints)
            ag_mesh_skin.write(heap.c, skin + i * ag_mesh_skin.size, {
                bones: part(joints, 4),
                weights: part(weights, 4),
            });
    }
    const indices = mesh.indices ?? Array.from({ length: vertexCount }, (_, i) => i);
    return heap.value(ag_mesh_desc, {
        name: heap.bytes(name),
        vertices,
        vertexCount,
        skin,
        indices: heap.value(array(uint32, indices.length), indices),
        indexCount: indices.length,
    });
}

const NO_READER =
    'mesh files need a reader: give createWorld a `readMesh`, or lend the mesh with createMesh and name it "game:NAME"';

/** An ag_mesh_reader. It catches everything, since an exception must not unwind the library. */
export function createMeshReader(heap: Heap, readMesh: WorldOptions["readMesh"]): Pointer {
    const { c } = heap;
    const reader = (at: Pointer, error: Pointer) => {
        const request = ag_mesh_request.read(c, at);
        const path = c.UTF8ToString(request.path);
        const fail = (status: "file" | "content", reason: string) => {
            const text = encode(`${path}: error: ${reason}`).subarray(0, ag_error.fields.text.size - 1);
            ag_error.write(c, error, { status, text });
            return false;
        };
        if (!readMesh) return fail("file", NO_READER);
        try {
            return heap.scope(() => {
                const size = heap.temporary(uint32.size);
                const bytes = c.wasmTable.get(request.read)(request.context, request.path, size);
                if (!bytes) return fail("file", "cannot be read");
                const mesh = readMesh(c.HEAPU8.slice(bytes, bytes + uint32.read(c, size)), path);
                return c.wasmTable.get(request.deliver)(request.context, describeMesh(heap, mesh));
            });
        } catch (thrown) {
            return fail("content", thrown instanceof Error ? thrown.message : String(thrown));
        }
    };
    return c.addFunction(reader, "ipp");
}
