// Completion and hover for CodeMirror, from the effect's JSON Schema through VS Code's JSON service.

import { type CompletionContext, type CompletionResult, snippetCompletion } from "@codemirror/autocomplete";
import { jsonLanguage } from "@codemirror/lang-json";
import type { EditorState } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import { getLanguageService, TextDocument, type TextEdit } from "vscode-json-languageservice";
import schema from "../../../effects/effect.schema.json";
import { make } from "./page";

// Whatever address a text gives as its "$schema", the answer is ours, and nothing is fetched.
const service = getLanguageService({ schemaRequestService: async () => JSON.stringify(schema) });
service.configure({ schemas: [{ uri: "effect.schema.json", fileMatch: ["*"] }] });

function parse(state: EditorState, offset: number) {
    const text = TextDocument.create("effect.json", "json", 0, state.doc.toString());
    return [text, text.positionAt(offset), service.parseJSONDocument(text)] as const;
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/"[\w:]*|\w+/)) return null;
    const [text, position, tree] = parse(context.state, context.pos);
    const items = (await service.doComplete(text, position, tree))?.items ?? [];
    if (items.length === 0) return null;
    const { range } = items[0].textEdit as TextEdit;
    const options = items.map((item) =>
        // CodeMirror knows only the braced form of a snippet's fields.
        snippetCompletion((item.textEdit as TextEdit).newText.replace(/\$(\d)/g, "$${$1}"), {
            label: item.filterText ?? item.label,
            displayLabel: item.label,
            info: typeof item.documentation === "string" ? item.documentation : undefined,
        }),
    );
    const from = text.offsetAt(range.start);
    const typed = context.state.sliceDoc(from, context.pos).replace('"', "");
    // What is replaced reaches past the cursor, to the closing quote, which CodeMirror's own filter would try to match.
    const matches = options.filter((option) => option.label.includes(typed));
    const rank = (label: string) => label.indexOf(typed);
    matches.sort((a, b) => rank(a.label) - rank(b.label) || a.label.localeCompare(b.label));
    return { from, to: text.offsetAt(range.end), options: matches, filter: false };
}

async function explain(view: EditorView, offset: number): Promise<Tooltip | null> {
    const [text, position, tree] = parse(view.state, offset);
    const hover = await service.doHover(text, position, tree);
    const help = String(hover?.contents ?? "").replace(/\\(.)/g, "$1"); // it comes escaped for Markdown
    if (!hover?.range || !help) return null;
    return {
        pos: text.offsetAt(hover.range.start),
        end: text.offsetAt(hover.range.end),
        create: () => ({ dom: make("div", { className: "cm-help" }, help) }),
    };
}

export const schemaHelp = [jsonLanguage.data.of({ autocomplete: complete }), hoverTooltip(explain)];
