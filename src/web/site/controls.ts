// What the player holds down, by keys or by touch.

import { Vector2 } from "three";
import { byId } from "./page";

/** `x` is to the right of the screen and `y` into it, each from -1 to 1. */
export interface Input {
    x: number;
    y: number;
    jump?: boolean;
    dash?: boolean;
    cast?: boolean;
}

const ACTIONS: Record<string, string | undefined> = {
    ArrowLeft: "left",
    KeyA: "left",
    ArrowRight: "right",
    KeyD: "right",
    ArrowUp: "up",
    KeyW: "up",
    ArrowDown: "down",
    KeyS: "down",
    Space: "jump",
    ShiftLeft: "dash",
    ShiftRight: "dash",
    KeyX: "cast",
};
const STICK_REACH = 28; // pixels

export class Controls {
    readonly #held = new Set<string>();
    readonly #pressed = new Set<string>(); // since the last read, so that a tap between two frames counts
    readonly #stick = new Vector2();
    readonly #onTouch: () => void;

    constructor(onTouch: () => void) {
        this.#onTouch = onTouch;
        addEventListener("keydown", (event) => this.#keyDown(event));
        addEventListener("keyup", (event) => this.#held.delete(ACTIONS[event.code] ?? ""));
        addEventListener("blur", () => this.#held.clear());
        for (const button of document.querySelectorAll<HTMLElement>("[data-action]")) {
            button.onpointerdown = () => this.#press(button.dataset.action ?? "");
            button.onpointerleave = button.onpointerup = () => this.#held.delete(button.dataset.action ?? "");
        }
        const stick = byId("stick");
        stick.onpointerdown = (event) => {
            stick.setPointerCapture(event.pointerId);
            onTouch();
            this.#tilt(stick, event);
        };
        stick.onpointermove = (event) => stick.hasPointerCapture(event.pointerId) && this.#tilt(stick, event);
        stick.onlostpointercapture = () => this.#tilt(stick, null);
    }

    read(): Input {
        const held = (action: string) => Number(this.#held.has(action));
        return {
            x: held("right") - held("left") + this.#stick.x,
            y: held("up") - held("down") - this.#stick.y,
            jump: this.#pressed.delete("jump"),
            dash: this.#pressed.delete("dash"),
            cast: this.#pressed.delete("cast"),
        };
    }

    #keyDown(event: KeyboardEvent): void {
        const action = ACTIONS[event.code];
        const owners = `input, .cm-editor, dialog${action === "jump" ? ", button" : ""}`;
        if (!action || event.ctrlKey || event.metaKey || event.altKey || (event.target as Element).closest(owners))
            return;
        event.preventDefault();
        if (!event.repeat) this.#press(action);
    }

    #press(action: string): void {
        this.#held.add(action);
        this.#pressed.add(action);
        this.#onTouch();
    }

    #tilt(stick: HTMLElement, event: PointerEvent | null): void {
        const box = stick.getBoundingClientRect();
        if (event) this.#stick.set(event.x - box.x - box.width / 2, event.y - box.y - box.height / 2);
        else this.#stick.set(0, 0);
        this.#stick.clampLength(0, STICK_REACH);
        (stick.firstElementChild as HTMLElement).style.translate = `${this.#stick.x}px ${this.#stick.y}px`;
        this.#stick.divideScalar(STICK_REACH);
    }
}
