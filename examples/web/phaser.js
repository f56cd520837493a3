// Effects in a Phaser 4 scene, with one of its objects between two ranges of their orders.
import { createWorld } from "afterglow";
import Phaser from "phaser";

// By itself, Phaser would make a WebGL 1 context.
const canvas = document.getElementsByTagName("canvas")[0];
const gl = canvas.getContext("webgl2", { stencil: true });
if (!gl) throw new Error("This browser has no WebGL 2");

const world = await createWorld({ yDown: true });
const renderer = world.createRenderer(gl);
const effect = await world.loadEffect("flames.json");

class Play extends Phaser.Scene {
    create() {
        effect.spawnAt(240, 160);
        this.add.extern().render = () => {
            const { left, right, bottom, top } = this.cameras.main.worldView;
            world.buildDrawList(world.camera2d(left, right, bottom, top));
            renderer.draw(-Infinity, 0);
        };
        this.add.rectangle(240, 160, 80, 80, 0x20c040);
        this.add.extern().render = () => renderer.draw(0, Infinity);
    }

    /** @param {number} _time @param {number} milliseconds */
    update(_time, milliseconds) {
        world.update(milliseconds / 1000);
    }
}

// Phaser's types know only a 2D context here.
const context = /** @type {never} */ (gl);
new Phaser.Game({ type: Phaser.WEBGL, canvas, context, width: canvas.width, height: canvas.height, scene: Play });
