// Edits that outlive the page, each under the fragment of the link that it began from.

const PREFIX = "afterglow:";

export function loadDraft(fragment: string): string | null {
    try {
        return localStorage.getItem(PREFIX + fragment);
    } catch {
        return null;
    }
}

/** Null forgets the draft. Returns false where the browser's storage is full or turned off. */
export function saveDraft(fragment: string, text: string | null): boolean {
    try {
        if (text === null) localStorage.removeItem(PREFIX + fragment);
        else localStorage.setItem(PREFIX + fragment, text);
        return true;
    } catch {
        return false;
    }
}
