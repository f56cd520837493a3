import type { enums } from "./layout.js";

export type Status = (typeof enums.ag_status)[number];

/** Its message is ready to print: "fire.json:5:12: error: elements[0].rate: must be at least 0". */
export class AfterglowError extends Error {
    override readonly name = "AfterglowError";
    /** "" where there is none. */
    readonly file: string;

    /** `line` and `column` count from 1, and are 0 where there is no place to point at. */
    constructor(
        message: string,
        readonly status: Status,
        readonly line = 0,
        readonly column = 0,
    ) {
        super(message);
        this.file = /^(.*?)(?::\d+){0,2}: error: /.exec(message)?.[1] ?? "";
    }
}
