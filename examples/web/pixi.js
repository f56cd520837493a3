// Effects on a PixiJS stage, with one of its sprites between two ranges of their orders.
import { createWorld } from "afterglow";
import { Application, RenderContainer, Sprite, Texture } from "pixi.js";

const canvas = document.getElementsByTagName("canvas")[0];
const app = new Application();
await app.init({ canvas, width: canvas.width, height: canvas.height, preference: "webgl" });

const world = await createWorld({ yDown: true });
const renderer = world.createRenderer(/** @type {import("pixi.js").WebGLRenderer} */ (app.renderer).gl);
const effect = await world.loadEffect("flames.json");
effect.spawnAt(240, 160);

app.stage.addChild(
    new RenderContainer(() => renderer.draw(-Infinity, 0)),
    new Sprite({ texture: Texture.WHITE, tint: 0x20c040, x: 200, y: 120, width: 80, height: 80 }),
    new RenderContainer(() => renderer.draw(0, Infinity)),
);
app.ticker.add(({ deltaMS }) => {
    world.update(deltaMS / 1000);
    world.buildDrawList(world.camera2d(0, app.screen.width, app.screen.height, 0));
});
