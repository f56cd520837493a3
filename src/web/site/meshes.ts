// three.js reads mesh files for the package.

import type { MeshData } from "afterglow";
import type { BufferGeometry, Color, Material, Mesh } from "three";
import { MTLLoader } from "three/addons/loaders/MTLLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import fighterMaterials from "../../../effects/art/fighter.mtl";

/** RGBA bytes, encoded as sRGB. three.js keeps colours linear. */
export function colorBytes(count: number, colorAt: (vertex: number) => Color): Uint8Array {
    const bytes = new Uint8Array(4 * count);
    for (let i = 0; i < count; i++) new DataView(bytes.buffer).setUint32(4 * i, colorAt(i).getHex() * 256 + 255);
    return bytes;
}

function materialColor(geometry: BufferGeometry, materials: Material[], vertex: number): Color {
    const group = geometry.groups.find(({ start, count }) => vertex >= start && vertex < start + count);
    return (materials[group?.materialIndex ?? 0] as Material & { color: Color }).color;
}

/** The gallery's OBJ files hold one object each, and only the fighter has materials. */
export function readObj(bytes: Uint8Array, path: string): MeshData {
    if (!path.endsWith(".obj")) throw new Error("the playground reads only OBJ meshes");
    const loader = new OBJLoader().setMaterials(new MTLLoader().parse(fighterMaterials, ""));
    const { geometry, material } = loader.parse(new TextDecoder().decode(bytes)).children[0] as Mesh;
    const { position, normal, uv } = geometry.attributes;
    return {
        positions: position.array,
        normals: normal.array,
        uvs: uv?.array.map((value, i) => (i % 2 ? 1 - value : value)),
        colors: colorBytes(position.count, (i) => materialColor(geometry, [material].flat(), i)),
    };
}
