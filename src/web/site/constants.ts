// A slider or a picker for each of the effect's constants.

import type { ConstantInfo, Instance } from "afterglow";
import { make } from "./page";

const DIGITS = new Intl.NumberFormat("en", {
    maximumSignificantDigits: 3,
    maximumFractionDigits: 3,
    useGrouping: false,
});

function toHex(color: number[]): string {
    const bytes = color.slice(0, 3).map((value) => Math.round(255 * Math.min(Math.max(value, 0), 1)));
    return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

function makeSlider({ name, type, initial, range }: ConstantInfo, component: number): HTMLInputElement {
    const reach = 2 * Math.max(...initial.map(Math.abs)) || (initial.length > 1 ? 100 : 1);
    const [min, max] = range[0] < range[1] ? range : [-reach, reach];
    const ariaLabel = initial.length > 1 ? `${name}.${"xyzw"[component]}` : name;
    return make("input", {
        type: "range",
        min: `${min}`,
        max: `${max}`,
        step: type === "int" ? "1" : "any",
        ariaLabel,
    });
}

class Row {
    readonly element: HTMLElement;
    readonly values: number[];
    readonly #inputs: HTMLInputElement[];
    readonly #output = make("output", { ariaLive: "off" });
    #isHeld = false; // the player has set it, so the demonstration no longer does

    constructor(readonly info: ConstantInfo) {
        this.values = [...info.initial];
        this.#inputs =
            info.type === "color"
                ? [make("input", { type: "color", ariaLabel: info.name })]
                : info.initial.map((_, i) => makeSlider(info, i));
        this.#inputs.forEach((input, i) => {
            input.oninput = () => this.#read(input, i);
        });
        const parts = [make("b", {}, info.name), this.#output, ...this.#inputs, make("small", {}, info.comment)];
        this.element = make("div", { className: "constant" }, ...parts);
        this.#show();
    }

    drive(values: number[]): void {
        if (this.#isHeld) return;
        Object.assign(this.values, values.slice(0, this.values.length));
        this.#show();
    }

    #read(input: HTMLInputElement, component: number): void {
        if (input.type === "color") {
            const channels = [1, 3, 5].map((at) => Number.parseInt(input.value.slice(at, at + 2), 16) / 255);
            Object.assign(this.values, channels);
        } else {
            this.values[component] = input.valueAsNumber;
        }
        this.#isHeld = true;
        this.#show();
    }

    #show(): void {
        const texts = this.info.type === "color" ? [toHex(this.values)] : this.values.map(DIGITS.format);
        this.#output.value = texts.join(" ");
        this.#inputs.forEach((input, i) => {
            input.value = texts[i];
        });
    }
}

export class Constants {
    #rows: Row[] = [];

    constructor(readonly parent: HTMLElement) {}

    /** A constant that an edit has left alone keeps its value. */
    list(infos: ConstantInfo[]): void {
        const kept = new Map(this.#rows.map((row) => [JSON.stringify(row.info), row]));
        this.#rows = infos.map((info) => kept.get(JSON.stringify(info)) ?? new Row(info));
        this.parent.replaceChildren(...this.#rows.map((row) => row.element));
    }

    /** Sets one as a game would, if the effect has it and the player has not taken it over. */
    drive(name: string, values: number[]): void {
        this.#rows.find((row) => row.info.name === name)?.drive(values);
    }

    rewind(): void {
        for (const row of this.#rows) row.drive(row.info.initial);
    }

    apply(instance: Instance): void {
        for (const row of this.#rows) instance.setVector(row.info.name, row.values);
    }
}
