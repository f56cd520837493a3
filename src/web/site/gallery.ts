// The gallery's effects, which build.js reads from docs/gallery.md and from the GALLERY table of `dev`.

import { byId, make } from "./page";

export interface Entry {
    name: string;
    title: string;
    section: string;
    dimensions: number;
    hasTake: boolean;
    /** The width and height that must show, in the effect's units. */
    extent: number[];
    centre: number[];
    /** Yaw and pitch, in degrees. */
    camera: number[];
    /** The seconds of its take that lead in to a loop. */
    skip: number;
    /** A skinned model among the effects' files. */
    character?: string;
    hidesActor: boolean;
}

declare const GALLERY: Entry[];
export const entries = GALLERY;

export function listGallery(): void {
    const list = byId("gallery");
    entries.forEach(({ name, title, section }, i) => {
        if (section !== entries[i - 1]?.section) list.append(make("h3", {}, section));
        const picture = make("img", { loading: "lazy", src: `pictures/${name}.webp`, alt: "" });
        list.append(make("a", { href: `#${name}` }, picture, title));
    });
}

export function markChosen(name: string): void {
    for (const link of byId("gallery").querySelectorAll("a")) {
        link.ariaCurrent = String(link.hash === `#${name}`);
        if (link.hash === `#${name}`) link.scrollIntoView({ block: "nearest", inline: "center" });
    }
}
