// The effect's text in CodeMirror.

import { json } from "@codemirror/lang-json";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { schemaHelp } from "./schema";

const MAX_INDENT = 16;

const colors = HighlightStyle.define([
    { tag: tags.propertyName, color: "#8fd8ff" },
    { tag: tags.string, color: "#d9b8ff" },
    { tag: tags.number, color: "#ffc98a" },
    { tag: [tags.bool, tags.null], color: "#ff8fd8" },
    { tag: tags.punctuation, color: "#7880a0" },
]);

const theme = EditorView.theme(
    {
        "&": { height: "100%", fontSize: "12.5px" },
        "&.cm-focused": { outline: "none" },
        ".cm-scroller": { fontFamily: "var(--code)", lineHeight: "1.6" },
        ".cm-gutters": { background: "var(--panel)", color: "#59607c", border: "0" },
        ".cm-activeLine, .cm-activeLineGutter": { background: "#ffffff08" },
        "&.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": { background: "#2b3f63" },
        ".cm-tooltip": { background: "var(--raised)", border: "1px solid #3a4058", borderRadius: "6px" },
        ".cm-help": { maxWidth: "min(420px, 90vw)", padding: "6px 10px" },
    },
    { dark: true },
);

/** A wrapped line goes on under its own indentation. */
const hangingIndent = EditorView.decorations.of(({ state: { doc }, viewport }) => {
    const indents = [];
    for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
        const { text, from } = doc.line(number);
        const hang = Math.min(text.search(/[^ ]|$/), MAX_INDENT) + 2;
        const style = `padding-left: ${hang + 1}ch; text-indent: -${hang}ch`;
        indents.push(Decoration.line({ attributes: { style } }).range(from));
    }
    return Decoration.set(indents);
});

/** `line` and `column` count from 1, and are 0 for a mistake with no place in this text. */
export interface Mistake {
    message: string;
    line: number;
    column: number;
}

export class Editor {
    readonly #view: EditorView;
    readonly #extensions: Extension;

    constructor(parent: HTMLElement, onEdit: () => void) {
        this.#view = new EditorView({ parent });
        this.#extensions = [
            lintGutter(),
            basicSetup,
            json(),
            schemaHelp,
            theme,
            syntaxHighlighting(colors),
            EditorView.lineWrapping,
            hangingIndent,
            EditorView.contentAttributes.of({ "aria-label": "The effect's JSON" }),
            EditorView.updateListener.of((update) => update.docChanged && onEdit()),
        ];
    }

    get text(): string {
        return this.#view.state.doc.toString();
    }

    /** Begins another document, with no history. */
    open(text: string): void {
        this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
    }

    /** An edit like any other, which can be undone. */
    replace(text: string): void {
        this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: text } });
    }

    mark(mistake: Mistake | null): void {
        this.#view.dispatch(setDiagnostics(this.#view.state, mistake ? [this.#locate(mistake)] : []));
    }

    #locate({ message, line, column }: Mistake): Diagnostic {
        const { doc } = this.#view.state;
        const row = doc.line(Math.min(Math.max(line, 1), doc.lines));
        const from = Math.min(row.from + Math.max(column - 1, 0), row.to);
        const token = /^("[^"]*"|[\w.-]+|.?)/.exec(doc.sliceString(from, row.to))?.[0] ?? "";
        return { from, to: from + token.length, severity: "error", message };
    }
}
