// Effects among the objects of a three.js scene, tested against its depth.
import { createWorld } from "afterglow";
import * as THREE from "three";

const canvas = document.getElementsByTagName("canvas")[0];
// Soft particles copy the canvas's depth, and a browser allows that only if it has a stencil too.
const three = new THREE.WebGLRenderer({ canvas, stencil: true, antialias: true });
const camera = new THREE.PerspectiveCamera(40, canvas.width / canvas.height, 0.1, 100);
camera.position.set(0, 2, 8);
camera.lookAt(0, 0.5, 0);

const floor = new THREE.Mesh(new THREE.BoxGeometry(12, 0.01, 12), new THREE.MeshBasicMaterial({ color: 0x303030 }));
const pillar = new THREE.Mesh(new THREE.BoxGeometry(0.4, 6, 0.4), new THREE.MeshBasicMaterial({ color: 0x20c040 }));
pillar.position.set(-0.8, 0, 2);

const world = await createWorld();
const renderer = world.createRenderer(/** @type {WebGL2RenderingContext} */ (three.getContext()));
const effect = await world.loadEffect("glow.json");
effect.spawnAt(0, 0.4, 0);

// An empty transparent mesh gives the effects their turn, after all that is solid.
const effects = new THREE.Mesh(undefined, new THREE.MeshBasicMaterial({ transparent: true }));
effects.frustumCulled = false;
effects.onBeforeRender = () => {
    world.buildDrawList({ view: camera.matrixWorldInverse.elements, projection: camera.projectionMatrix.elements });
    renderer.draw();
};

const scene = new THREE.Scene().add(floor, pillar, effects);
const timer = new THREE.Timer();
three.setAnimationLoop(() => {
    world.update(timer.update().getDelta());
    three.render(scene, camera);
});
