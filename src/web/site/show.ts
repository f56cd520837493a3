// One playing of an effect: its instance, and the character and demonstration that feed it.

import type { Effect, Instance, Pose, Sheet, World } from "afterglow";
import { Body, ROUTINE_START, routine } from "./body";
import type { Constants } from "./constants";
import type { Input } from "./controls";
import type { Model } from "./model";
import type { Take } from "./take";

const STEP = 1 / 60;
const REST_SECONDS = 0.4; // before an effect that has finished plays again
const PIXELS_PER_METRE = 22;
const CAST_REACH = 30; // pixels ahead of the character
const HAND = [14, 16];
const SHIP_ALTITUDE = 20;
const TURN_RATE = 14; // of a 3D character, as a share of the way each second

/** What an effect is shown with. */
export interface Cast {
    hero: Sheet;
    /** A clone with no delay, which draws the character. */
    actor: Effect;
    /** In its demonstration, the effect draws her by itself. */
    hidesActor: boolean;
    take: Take | null;
    /** The seconds of the take that lead in to a loop. */
    skip: number;
    model: Model | null;
}

export class Show {
    readonly body = new Body();
    readonly poses: Pose[];
    readonly isShip: boolean;
    readonly hasCharacter: boolean;
    readonly #is3d: boolean;
    readonly #follows: boolean; // the effect goes with the character; otherwise it stays where it is cast
    readonly #anchor: Pose;
    readonly #instance: Instance;
    readonly #actor: Instance | undefined;
    #steps = 0;
    #seconds = 0;
    #rested = 0;
    #heading = 0;

    constructor(
        readonly world: World,
        effect: Effect,
        readonly cast: Cast,
        readonly constants: Constants,
        readonly isSteered: boolean,
    ) {
        const { dimensions, usesPicture } = effect.info();
        const parts = cast.take?.firstParts ?? [];
        this.#is3d = dimensions === 3;
        this.#follows = usesPicture || parts.length > 0;
        this.hasCharacter = this.#follows || isSteered;
        this.isShip = Boolean(parts[0]?.texture ?? parts[0]?.mesh);
        this.poses = Array.from({ length: isSteered ? 1 : parts.length || 1 }, () => world.createPose());
        this.#anchor = world.createPose();
        this.#instance = effect.spawn({ keep: true });
        this.#actor = isSteered || (this.#follows && !cast.hidesActor) ? cast.actor.spawn() : undefined;
        this.body.position.x = isSteered ? (this.#follows ? 0 : -CAST_REACH * 1.5) : ROUTINE_START;
        if (this.isShip) cast.take?.dress(this.poses[0], parts[0]);
        cast.take?.seek(0);
        constants.rewind();
    }

    /** Makes one update, and returns its seconds. */
    step(input: Input): number {
        const { take } = this.cast;
        const dt = take && !this.isSteered ? this.#playTake(take) : this.#playBody(input);
        if (this.#follows) this.#dress(this.#instance);
        else this.#instance.setPose(this.#anchor);
        if (this.#actor) this.#dress(this.#actor);
        this.constants.apply(this.#instance);
        this.world.update(dt);
        this.#steps++;
        this.#seconds += dt;
        return dt;
    }

    end(): void {
        this.world.destroyGroups();
    }

    #dress(instance: Instance): void {
        if (this.cast.model && !this.isShip) this.cast.model.dress(instance, this.poses[0]);
        else instance.setPoseParts(this.poses);
    }

    #playTake(take: Take): number {
        if (take.hasEnded) {
            take.seek(this.cast.skip);
            if (this.cast.skip === 0) this.#beginAgain();
        }
        if (this.hasCharacter) this.cast.model?.animate(this.#seconds);
        return take.step(this.#instance, this.poses, this.constants);
    }

    #beginAgain(): void {
        this.#seconds = 0;
        this.constants.rewind();
        this.#instance.teleport();
        this.#instance.restart();
        this.#actor?.teleport();
    }

    #playBody(input: Input): number {
        if (this.hasCharacter) {
            this.body.step(this.isSteered ? input : routine(this.#steps), STEP);
            this.#pose(this.poses[0]);
        }
        this.#rested = this.#instance.isAlive() ? 0 : this.#rested + STEP;
        if (input.cast) this.#castAhead();
        if (input.cast || this.#rested > REST_SECONDS) this.#instance.restart();
        return STEP;
    }

    #castAhead(): void {
        if (this.#follows) return;
        const { position, heading } = this.body;
        const reach = this.#is3d ? 2 * CAST_REACH : CAST_REACH;
        this.#place(
            this.#anchor,
            position.x + reach * Math.cos(heading),
            0,
            position.z - reach * Math.sin(heading),
            heading,
        );
        this.#instance.teleport();
    }

    #pose(pose: Pose): void {
        const { position, heading, move, secondsInMove } = this.body;
        const { hero, model } = this.cast;
        const turn = Math.atan2(Math.sin(heading - this.#heading), Math.cos(heading - this.#heading));
        this.#heading += this.#is3d ? turn * TURN_RATE * STEP : turn;
        // A ship heads along +x, but a 3D model faces +z.
        const facing = this.#heading + (this.#is3d && !this.isShip ? Math.PI / 2 : 0);
        this.#place(
            pose,
            position.x,
            position.y + (this.isShip && !this.#is3d ? SHIP_ALTITUDE : 0),
            position.z,
            facing,
        );
        if (this.isShip) return;
        if (model) model.perform(move, STEP);
        else hero.pose(hero.animate(move, secondsInMove), pose);
        // A beam leaves the hand.
        this.constants.drive("source", [position.x + HAND[0] * pose.scale[0], position.y + HAND[1]]);
    }

    #place(pose: Pose, x: number, y: number, z: number, heading: number): void {
        if (this.#is3d) {
            pose.position.set([x, y, z].map((pixels) => pixels / PIXELS_PER_METRE));
            pose.orientation.set([0, Math.sin(heading / 2), 0, Math.cos(heading / 2)]);
        } else {
            pose.position.set([x, y]);
            pose.scale[0] = Math.sign(Math.cos(heading));
        }
    }
}
