// Loads effects, and keeps the chosen one playing.

import type { Effect, Sheet, World } from "afterglow";
import { Constants } from "./constants";
import { Controls } from "./controls";
import type { Entry } from "./gallery";
import { Model } from "./model";
import { byId } from "./page";
import { type Cast, Show } from "./show";
import { Take } from "./take";
import type { Framing, View } from "./view";

const LONGEST_FRAME = 0.1; // seconds; after a longer one, the show does not catch up
const RUNNER = "art/runner.glb";

/** For an effect that an edit has moved to the other dimensions. */
const USUAL_FRAMINGS: Record<number, Framing> = {
    2: { dimensions: 2, extent: [320, 200], centre: [0, 40], camera: [0, 0] },
    3: { dimensions: 3, extent: [10, 6], centre: [0, 1.3], camera: [25, 18] },
};

function actorText(dimensions: number): string {
    const actor = { type: "clones", count: 1, delay: 0, order: -0.001, shade: 0.7, depth_write: dimensions === 3 };
    return JSON.stringify({ version: 1, dimensions, elements: [{ name: "actor", ...actor }] });
}

function remembered<Value>(cache: Map<string, Value>, key: string, make: () => Value): Value {
    if (!cache.has(key)) cache.set(key, make());
    return cache.get(key) as Value;
}

/** Wait for each `open` and `edit` before the next. */
export class Player {
    readonly #constants = new Constants(byId("constants"));
    readonly #controls = new Controls(() => this.#isSteered || this.#steer(true));
    readonly #takes = new Map<string, Promise<Take>>();
    readonly #models = new Map<string, Promise<Model>>();
    readonly #actors = new Map<string, Promise<Effect>>();
    #playing?: { entry: Entry; effect: Effect; cast: Cast; framing: Framing; usesPicture: boolean };
    #show?: Show;
    #isSteered = false;
    #isPaused = false;
    #lead = 0; // how many seconds the show is ahead of the picture
    #lastStep = 1;

    constructor(
        readonly world: World,
        readonly hero: Sheet,
        readonly view: View | null,
    ) {
        const onClick = (id: string, act: () => void) =>
            byId(id).addEventListener("click", (event) => {
                act();
                if (event.detail > 0) view?.canvas.focus(); // so that Space jumps, and does not click again
            });
        onClick("steer", () => this.#steer(!this.#isSteered));
        onClick("pause", () => this.#pause(!this.#isPaused));
        onClick("replay", () => this.#steer(this.#isSteered));
        if (view) this.#loop(view, performance.now());
    }

    async open(entry: Entry, text: string): Promise<void> {
        const effect = await this.world.loadEffectText(text, `${entry.name}.json`);
        const last = this.#playing?.effect;
        const staging = await this.#stage(entry, effect);
        this.#playing = { entry, effect, ...staging };
        this.#constants.list([]);
        this.#constants.list(effect.info().constants);
        this.#steer(false);
        last?.unload();
    }

    /** If this throws, the last good text plays on. */
    async edit(text: string): Promise<void> {
        if (!this.#playing) return;
        const { entry, effect, framing, usesPicture } = this.#playing;
        await effect.reload(text);
        const info = effect.info();
        this.#constants.list(info.constants);
        if (info.dimensions !== framing.dimensions || info.usesPicture !== usesPicture) {
            this.#playing = { entry, effect, ...(await this.#stage(entry, effect)) };
            this.#steer(this.#isSteered);
        }
        this.view?.effects.prepare();
    }

    async #stage(entry: Entry, effect: Effect) {
        const { world, hero } = this;
        const { dimensions, usesPicture } = effect.info();
        const fits = dimensions === entry.dimensions;
        const character = (fits && entry.character) || (dimensions === 3 ? RUNNER : "");
        const [actor, take, model] = await Promise.all([
            remembered(this.#actors, `${dimensions}`, () => world.loadEffectText(actorText(dimensions), "actor.json")),
            fits && entry.hasTake
                ? remembered(this.#takes, entry.name, () => Take.load(world, entry.name, hero))
                : null,
            character ? remembered(this.#models, character, () => Model.load(world, character)) : null,
        ]);
        const cast: Cast = { hero, actor, take, model, skip: entry.skip, hidesActor: fits && entry.hidesActor };
        return { cast, usesPicture, framing: fits ? entry : USUAL_FRAMINGS[dimensions] };
    }

    /** Begins the show again, with the player or the demonstration in charge. */
    #steer(isSteered: boolean): void {
        if (!this.#playing) return;
        const { effect, cast, framing } = this.#playing;
        this.#isSteered = isSteered;
        this.#show?.end();
        this.#show = new Show(this.world, effect, cast, this.#constants, isSteered);
        this.#lead = 0;
        this.#pause(false);
        this.view?.frame(framing, isSteered);
        byId("steer").ariaPressed = String(isSteered);
        byId("stage").classList.toggle("is-3d", framing.dimensions === 3);
    }

    #pause(isPaused: boolean): void {
        this.#isPaused = isPaused;
        byId("pause").ariaPressed = String(isPaused);
    }

    #loop(view: View, last: number): void {
        requestAnimationFrame((now) => {
            this.#loop(view, now);
            if (this.#show) this.#playFrame(view, this.#show, Math.min(Math.max(now - last, 0) / 1000, LONGEST_FRAME));
        });
    }

    #playFrame(view: View, show: Show, dt: number): void {
        if (!this.#isPaused) this.#lead -= dt;
        while (this.#lead < 0) {
            this.#lastStep = show.step(view.toWorld(this.#controls.read()));
            this.#lead += this.#lastStep;
        }
        view.draw(show, 1 - this.#lead / this.#lastStep, dt);
        byId("items").textContent = `items ${this.world.stats().items} · draws ${view.effects.stats().drawCalls}`;
    }
}
