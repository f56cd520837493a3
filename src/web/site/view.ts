// The canvas: it frames a show, and draws it flat or on the stage.

import type { Pose, Renderer, World } from "afterglow";
import { MathUtils, PerspectiveCamera, Vector2, Vector3, WebGLRenderer } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Input } from "./controls";
import type { Entry } from "./gallery";
import type { Show } from "./show";
import { LIGHT, NIGHT, Stage } from "./stage";

const FIELD_OF_VIEW = 35;
const SPAN_PER_DISTANCE = 2 * Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
const MARGIN = 1.04;
const SKY_SHARE = 0.25; // how far spare height goes above the ground rather than below
const MAX_PIXEL_RATIO = 2;
const ROOM_TO_STEER = [240, 130]; // pixels of a 2D effect
const BODY_RADIUS = 14;
const METRES_TO_STEER = 7;
const SHIP_FLOOR = -1.5;
const FOLLOW_RATE = 4;

export type Framing = Pick<Entry, "dimensions" | "extent" | "centre" | "camera">;

export class View {
    readonly effects: Renderer;
    readonly #three: WebGLRenderer;
    readonly #stage: Stage;
    readonly #camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.1, 500);
    readonly #orbit: OrbitControls;
    readonly #ground: Pose;
    #framing!: Framing;

    constructor(
        readonly world: World,
        readonly canvas: HTMLCanvasElement,
        context: WebGL2RenderingContext,
    ) {
        this.#three = new WebGLRenderer({ canvas, context });
        this.#three.autoClear = false;
        this.effects = world.createRenderer(context);
        this.#stage = new Stage(this.#three);
        this.#orbit = new OrbitControls(this.#camera, canvas);
        Object.assign(this.#orbit, {
            enablePan: false,
            minDistance: 2,
            maxDistance: 80,
            maxPolarAngle: 0.495 * Math.PI,
        });
        this.#ground = world.createPose();
        this.#ground.pivot.set([0.5, 0]);
        this.#ground.order = -1000;
    }

    frame(framing: Framing, isSteered: boolean): void {
        const { dimensions, extent, centre, camera } = framing;
        const flatRoom = {
            extent: extent.map((side, i) => Math.max(side, ROOM_TO_STEER[i])),
            centre: [0, Math.max(centre[1], 42)],
        };
        this.#framing = isSteered && dimensions === 2 ? { ...framing, ...flatRoom } : framing;
        this.#orbit.enabled = dimensions === 3;
        this.#fit();
        const span = Math.max(extent[1], extent[0] / this.#camera.aspect, isSteered ? METRES_TO_STEER : 0);
        const [yaw, pitch] = camera.map(MathUtils.degToRad);
        this.#orbit.target.set(centre[0], centre[1], 0);
        this.#camera.position
            .setFromSphericalCoords(span / SPAN_PER_DISTANCE, Math.PI / 2 - pitch, yaw)
            .add(this.#orbit.target);
    }

    /** Turns the directions of the screen into those of the world. */
    toWorld(input: Input): Input {
        if (this.#framing.dimensions === 2) return { ...input, y: 0 };
        return {
            ...input,
            ...new Vector2(input.x, input.y).rotateAround(new Vector2(), this.#orbit.getAzimuthalAngle()),
        };
    }

    /** `share` is how far through the show's last update to draw it, and `dt` the time since the last picture. */
    draw(show: Show, share: number, dt: number): void {
        this.#fit();
        if (this.#framing.dimensions === 3) this.#drawStaged(show, share, dt);
        else this.#drawFlat(show, share);
    }

    #fit(): void {
        const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
        const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map(
            (side) => Math.round(side * ratio) || 1,
        );
        if (this.canvas.width !== width || this.canvas.height !== height) this.#three.setSize(width, height, false);
        this.#camera.aspect = width / height;
        this.#camera.updateProjectionMatrix();
    }

    #drawFlat(show: Show, share: number): void {
        const { extent, centre } = this.#framing;
        const { width, height } = this.canvas;
        const fit = Math.min(width / extent[0], height / extent[1]) / MARGIN;
        const zoom = fit > 2 ? Math.floor(fit) : fit; // pixel art is even at a whole zoom
        const [across, up] = [width / zoom / 2, height / zoom / 2];
        if (show.isSteered) show.body.room = across - BODY_RADIUS;
        const hasGround = show.isSteered || (show.hasCharacter && !show.isShip);
        if (hasGround) {
            this.#addGround(1000, 0x0e1018ff);
            this.#addGround(1, 0x343a56ff);
        }
        const [x, y] = [centre[0], centre[1] + (hasGround ? SKY_SHARE * (up - extent[1] / 2) : 0)];
        this.world.buildDrawList(this.world.camera2d(x - across, x + across, y - up, y + up), share);
        this.#three.setClearColor(NIGHT);
        this.#three.clear();
        this.effects.setScene({ colors: "encoded" });
        this.effects.draw();
    }

    #addGround(depth: number, color: number): void {
        this.#ground.size.set([10000, depth]);
        this.world.addSprite(this.#ground, { color });
    }

    #drawStaged(show: Show, share: number, dt: number): void {
        const camera = this.#camera;
        const { target } = this.#orbit;
        if (show.isSteered) {
            const way = new Vector3().fromArray(show.poses[0].position).sub(target).setY(0);
            way.multiplyScalar(1 - Math.exp(-FOLLOW_RATE * dt));
            target.add(way);
            camera.position.add(way);
        }
        this.#orbit.update();
        camera.updateMatrixWorld();
        this.world.buildDrawList(
            { view: camera.matrixWorldInverse.elements, projection: camera.projectionMatrix.elements },
            share,
        );
        this.effects.setScene({ colors: "linear", ...LIGHT });
        const span = this.#orbit.getDistance() * SPAN_PER_DISTANCE;
        this.#stage.draw(camera, target, span, show.isShip ? SHIP_FLOOR : 0, () => this.effects.draw());
    }
}
