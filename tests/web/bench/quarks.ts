// three.quarks: a ParticleSystem for each emitter, all in one BatchedRenderer. Its y points up.

import * as THREE from "three";
import * as Q from "three.quarks";
import { colorsOf, DT, type Emitter, keys, loadTextures, type Open } from "./game";

/** It has no linear drag of its own. */
function drag(strength: number): Q.Behavior {
    const nothing = () => {};
    const kept = Math.exp(-strength * DT);
    return {
        type: "drag",
        update: (particle) => void particle.velocity.multiplyScalar(kept),
        initialize: nothing,
        frameUpdate: nothing,
        reset: nothing,
        toJSON: nothing,
        clone: () => drag(strength),
    };
}

function straightLines(values: number[]): Q.PiecewiseBezier {
    const starts = keys(values).slice(0, -1);
    return new Q.PiecewiseBezier(
        starts.map(([from, at], i) => {
            const third = (values[i + 1] - from) / 3;
            return [new Q.Bezier(from, from + third, from + 2 * third, from + 3 * third), at];
        }),
    );
}

function createSystem(spec: Emitter, map: THREE.Texture) {
    const colors = keys(colorsOf(spec));
    const gradient = new Q.Gradient(
        colors.map(([[r, g, b], at]) => [new Q.Vector3(r, g, b), at]),
        colors.map(([color, at]) => [color[3], at]),
    );
    const behaviors: Q.Behavior[] = [new Q.SizeOverLife(straightLines(spec.sizes)), new Q.ColorOverLife(gradient)];
    const spin = THREE.MathUtils.degToRad(spec.spin);
    if (spec.gravity) behaviors.push(new Q.ApplyForce(new Q.Vector3(0, -1, 0), new Q.ConstantValue(spec.gravity)));
    if (spec.drag) behaviors.push(drag(spec.drag));
    if (spec.spin) behaviors.push(new Q.RotationOverLife(new Q.IntervalValue(-spin, spin)));

    const arc = THREE.MathUtils.degToRad(spec.spread);
    const blending = spec.additive ? THREE.AdditiveBlending : THREE.NormalBlending;
    const rate = new Q.ConstantValue(spec.rate);
    const tint = new Q.ConstantColor(new Q.Vector4(1, 1, 1, 1));
    const system = new Q.ParticleSystem({
        worldSpace: true,
        emissionOverTime: rate,
        startColor: tint,
        startLife: new Q.IntervalValue(spec.lifetime[0], spec.lifetime[1]),
        startSpeed: new Q.IntervalValue(spec.speed[0], spec.speed[1]),
        startSize: new Q.ConstantValue(1),
        shape: new Q.CircleEmitter({ radius: 0, arc }),
        material: new THREE.MeshBasicMaterial({ map, blending, transparent: true, depthTest: false }),
        behaviors,
    });
    system.emitter.rotation.z = (Math.PI - arc) / 2;
    return { spec, system, rate, tint };
}

export const quarks: Open = async (workload, context) => {
    const renderer = new THREE.WebGLRenderer({ canvas: context.canvas, context });
    renderer.outputColorSpace = THREE.LinearSRGBColorSpace; // the colours are encoded already
    const camera = new THREE.OrthographicCamera(0, workload.width, 0, -workload.height, -1, 1);
    const batches = new Q.BatchedRenderer();
    const scene = new THREE.Scene().add(batches);
    const textures = await loadTextures(workload, (url) => new THREE.TextureLoader().loadAsync(url));
    const effects = workload.effects.map(({ emitters }) =>
        emitters.map((spec) => createSystem(spec, textures[spec.texture])),
    );
    for (const { system } of effects.flat()) {
        scene.add(system.emitter);
        batches.addSystem(system);
    }
    scene.matrixWorldAutoUpdate = false; // `update` does it, before particles are born
    return {
        drive(i, x, y, power) {
            for (const { spec, system, rate, tint } of effects[i]) {
                system.emitter.position.set(x, -y, 0);
                if (spec.binds_rate) rate.value = spec.rate * power;
                if (spec.binds_opacity) tint.color.w = power;
            }
        },
        update() {
            scene.updateMatrixWorld();
            batches.update(DT);
        },
        draw: () => renderer.render(scene, camera),
        items: () => effects.flat().reduce((sum, { system }) => sum + system.particleNum, 0),
    };
};
