// @pixi/particle-emitter, on PixiJS 7, the last that it supports: an Emitter and a container for each emitter.
// Its own LinkedListContainer is faster in both workloads than a ParticleContainer.

import { behaviors, Emitter, LinkedListContainer, type Particle } from "@pixi/particle-emitter";
import { Color, Container, Renderer, Texture } from "pixi.js";
import { colorsOf, DT, keys, loadTextures, type Open, type Emitter as Spec } from "./game";

/** It has no drag of its own. */
Emitter.registerBehavior(
    class {
        static type = "drag";
        order = behaviors.BehaviorOrder.Normal;
        constructor(readonly config: { kept: number }) {}
        initParticles(): void {}
        updateParticle({ config: { velocity } }: Particle): void {
            velocity.set(velocity.x * this.config.kept, velocity.y * this.config.kept);
        }
    },
);

function curve<Value>(values: Value[]) {
    return { list: keys(values).map(([value, time]) => ({ value, time })) };
}

function createEmitter(spec: Spec, texture: Texture, container: Container) {
    const colors = colorsOf(spec);
    const start = { minStart: -90 - spec.spread / 2, maxStart: -90 + spec.spread / 2 };
    const configs: Record<string, object> = {
        textureSingle: { texture },
        blendMode: { blendMode: spec.additive ? "add" : "normal" },
        scale: { scale: curve(spec.sizes.map((size) => size / texture.width)) },
        color: { color: curve(colors.map((color) => new Color(color).toHex())) },
        alpha: { alpha: curve(colors.map((color) => color[3])) },
        moveAcceleration: { accel: { x: 0, y: spec.gravity }, minStart: spec.speed[0], maxStart: spec.speed[1] },
    };
    if (spec.spin) configs.rotation = { ...start, minSpeed: -spec.spin, maxSpeed: spec.spin, accel: 0 };
    else configs.rotationStatic = { min: start.minStart, max: start.maxStart };
    if (spec.drag) configs.drag = { kept: Math.exp(-spec.drag * DT) };
    const emitter = new Emitter(container, {
        lifetime: { min: spec.lifetime[0], max: spec.lifetime[1] },
        frequency: 1 / spec.rate,
        maxParticles: Math.ceil(spec.rate * spec.lifetime[1] * 1.1) + 2,
        pos: { x: 0, y: 0 },
        behaviors: Object.entries(configs).map(([type, config]) => ({ type, config })),
    });
    return { spec, emitter, container };
}

export const pixi: Open = async (workload, context) => {
    const { width, height } = context.canvas;
    const renderer = new Renderer({
        view: context.canvas as HTMLCanvasElement,
        context: context as Renderer["gl"],
        width,
        height,
    });
    const stage = new Container();
    stage.scale.set(width / workload.width);
    const textures = await loadTextures(workload, (url) => Texture.fromURL(url));
    const effects = workload.effects.map(({ emitters }) =>
        emitters.map((spec) => createEmitter(spec, textures[spec.texture], stage.addChild(new LinkedListContainer()))),
    );
    const emitters = effects.flat().map(({ emitter }) => emitter);
    return {
        drive(i, x, y, power) {
            for (const { spec, emitter, container } of effects[i]) {
                emitter.updateOwnerPos(x, y);
                if (spec.binds_rate) emitter.frequency = 1 / (spec.rate * power);
                if (spec.binds_opacity) container.alpha = Math.min(power, 1);
            }
        },
        update() {
            for (const emitter of emitters) emitter.update(DT);
        },
        draw: () => renderer.render(stage),
        items: () => emitters.reduce((sum, emitter) => sum + emitter.particleCount, 0),
    };
};
