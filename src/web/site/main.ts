// Joins the address, the editor and the player.

import { AfterglowError, createWorld } from "afterglow";
import { loadDraft, saveDraft } from "./drafts";
import { Editor } from "./editor";
import { entries, listGallery, markChosen } from "./gallery";
import { pack, unpack } from "./links";
import { readObj } from "./meshes";
import { byId, make } from "./page";
import { Player } from "./player";
import { View } from "./view";

const TYPING_PAUSE = 120; // milliseconds

/** The open document: `original` is the gallery's text or the link's, and `fragment` names its draft. */
let file = { name: "", fragment: "", original: "" };
let isSaved = true;
let typing = 0;
let queue = Promise.resolve();

function sayNoPicture(message: string): void {
    Object.assign(byId("no-picture"), { hidden: false, textContent: message });
}

async function createPlayer(): Promise<Player | null> {
    try {
        const world = await createWorld({ root: new URL("effects/", location.href), readMesh: readObj });
        world.setReducedFlashing(matchMedia("(prefers-reduced-motion)").matches);
        const canvas = byId<HTMLCanvasElement>("canvas");
        const context = canvas.getContext("webgl2", { antialias: false, alpha: false });
        byId("overlay").hidden = !context;
        if (!context)
            sayNoPicture(
                "This browser has no WebGL 2, so effects cannot play here. You can still edit and check them.",
            );
        return new Player(world, await world.loadSheet("art/hero.json"), context && new View(world, canvas, context));
    } catch (error) {
        sayNoPicture(`Afterglow could not start. It needs WebGL 2 and WebAssembly with SIMD. (${error})`);
        return null;
    }
}

function setStatus(message: string, failed: boolean): void {
    Object.assign(byId("status"), { textContent: message, className: failed ? "failed" : "" });
}

function report(error: unknown): void {
    const message = error instanceof Error ? error.message : String(error);
    setStatus(message, true);
    if (!(error instanceof AfterglowError)) return;
    const isHere = error.file === `${file.name}.json`;
    editor.mark({ message, line: isHere ? error.line : 0, column: isHere ? error.column : 0 });
}

/** Loads run one after another, so that a slow one cannot land on top of a later one. */
function enqueue(task: () => Promise<void>): void {
    queue = queue.then(task).catch(report);
}

async function playText(): Promise<void> {
    const { text } = editor;
    if (!player) return;
    await player.edit(text);
    const { name, comment } = JSON.parse(text.trimStart());
    byId("title").textContent = name ?? file.name;
    byId("comment").replaceChildren(
        ...(typeof comment === "string" ? comment : "")
            .split("`")
            .map((part, i) => (i % 2 ? make("code", {}, part) : part)),
    );
    editor.mark(null);
    setStatus(
        isSaved ? "No mistakes." : "No mistakes. This browser is not keeping your edits, so download them.",
        false,
    );
}

function onEdit(): void {
    const isEdited = editor.text !== file.original;
    isSaved = saveDraft(file.fragment, isEdited ? editor.text : null);
    byId<HTMLButtonElement>("reset").disabled = !isEdited;
    clearTimeout(typing);
    typing = window.setTimeout(() => enqueue(playText), TYPING_PAUSE);
}

async function openAddress(): Promise<void> {
    const [name, packed] = location.hash.slice(1).split("/");
    const entry = entries.find((candidate) => candidate.name === name) ?? entries[0];
    const response = await fetch(`effects/${entry.name}.json`);
    const galleryText = await response.text();
    const shared = packed ? await unpack(packed).catch(() => null) : null;
    // The gallery's text plays first, so that there is a last good version even if the draft has a mistake.
    await player?.open(entry, galleryText);
    file = {
        name: entry.name,
        fragment: shared === null ? entry.name : `${entry.name}/${packed}`,
        original: shared ?? galleryText,
    };
    const draft = loadDraft(file.fragment);
    editor.open(draft ?? file.original);
    markChosen(shared === null ? entry.name : "");
    byId<HTMLButtonElement>("reset").disabled = draft === null;
    byId("title").textContent = entry.title;
    byId("comment").textContent = "";
    byId("file-name").textContent = `${entry.name}.json${shared === null ? "" : ", from a link"}`;
    await playText();
    if (packed && shared === null) setStatus("The link is damaged or too long, so this is the gallery's effect.", true);
}

function download(): void {
    const href = URL.createObjectURL(new Blob([editor.text], { type: "application/json" }));
    make("a", { href, download: `${file.name}.json` }).click();
    URL.revokeObjectURL(href);
}

async function share(): Promise<void> {
    const link = byId<HTMLInputElement>("link");
    link.value = new URL(`#${file.name}/${await pack(editor.text)}`, location.href).href;
    Object.assign(byId("copy"), { textContent: "Copy", hidden: !isSecureContext });
    byId<HTMLDialogElement>("link-dialog").showModal();
    link.select();
}

async function copyLink(): Promise<void> {
    await navigator.clipboard.writeText(byId<HTMLInputElement>("link").value);
    byId("copy").textContent = "Copied";
}

listGallery();
const editor = new Editor(byId("editor"), onEdit);
const player = await createPlayer();
byId("reset").onclick = () => editor.replace(file.original);
byId("download").onclick = download;
byId("share").onclick = share;
byId("copy").onclick = copyLink;
addEventListener("hashchange", () => enqueue(openAddress));
enqueue(openAddress);
