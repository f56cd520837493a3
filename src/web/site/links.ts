// A link's fragment is "#NAME" for an effect of the gallery, or "#NAME/TEXT" with the text deflated and in base64url.

const MAX_TEXT_BYTES = 1 << 20;

export async function pack(text: string): Promise<string> {
    const deflated = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
    const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Throws if the link is damaged, or if its text would swamp the page. */
export async function unpack(packed: string): Promise<string> {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
    let size = 0;
    const limit = new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, out) {
            size += chunk.length;
            if (size > MAX_TEXT_BYTES) throw new RangeError("the text is too long");
            out.enqueue(chunk);
        },
    });
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Response(inflated.pipeThrough(limit)).text();
}
