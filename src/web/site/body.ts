// How a character runs, jumps and dashes. Lengths are in the hero's pixels.

import { MathUtils, Vector3 } from "three";
import type { Input } from "./controls";

const RUN_SPEED = 110;
const DASH_SPEED = 380;
const JUMP_SPEED = 290;
const GRAVITY = 960;
const DEAD_ZONE = 0.3;

/** The names of the hero's animations. */
export type Move = "idle" | "run" | "jump" | "fall" | "dash" | "attack";

const MOVE_SECONDS: Partial<Record<Move, number>> = { dash: 0.25, attack: 0.35 };

export class Body {
    readonly position = new Vector3();
    /** Radians about +y, from +x. */
    heading = 0;
    move: Move = "idle";
    secondsInMove = 0;
    /** How far it may go along x, to either side. */
    room = Infinity;
    #rise = 0;

    /** The input's `y` is along -z. */
    step(input: Input, dt: number): void {
        const walks = Math.hypot(input.x, input.y) > DEAD_ZONE;
        if (input.jump && this.position.y === 0) this.#rise = JUMP_SPEED;
        const move = this.#nextMove(input, walks);
        this.secondsInMove = move === this.move ? this.secondsInMove + dt : 0;
        if (walks && (move !== this.move || !MOVE_SECONDS[move])) this.heading = Math.atan2(input.y, input.x);
        this.move = move;

        const speed = move === "dash" ? DASH_SPEED : walks && move !== "attack" ? RUN_SPEED : 0;
        this.position.x = MathUtils.clamp(this.position.x + Math.cos(this.heading) * speed * dt, -this.room, this.room);
        this.position.z -= Math.sin(this.heading) * speed * dt;
        this.#rise = move === "dash" ? 0 : this.#rise - GRAVITY * dt;
        this.position.y = Math.max(0, this.position.y + this.#rise * dt);
        if (this.position.y === 0) this.#rise = 0;
    }

    #nextMove(input: Input, walks: boolean): Move {
        if (this.secondsInMove < (MOVE_SECONDS[this.move] ?? 0)) return this.move;
        if (input.dash && this.move !== "dash") return "dash";
        if (input.cast && this.move !== "attack") return "attack";
        if (this.#rise > 0) return "jump";
        if (this.position.y > 0) return "fall";
        return walks ? "run" : "idle";
    }
}

export const ROUTINE_START = -120;
const ROUTINE_STEPS = 135;

/** What a player would press in each sixtieth of a second: out to the right, and back the same way. */
export function routine(step: number): Input {
    const at = step % ROUTINE_STEPS;
    const way = Math.floor(step / ROUTINE_STEPS) % 2 ? -1 : 1;
    return { x: at >= 6 && at < 102 ? way : 0, y: 0, dash: at === 27, jump: at === 51, cast: at === 102 };
}
