// C's types, as they lie in the module's memory.
import type { Module, Pointer } from "./afterglow.js";

export interface Type<Read, Written = Read> {
    size: number;
    alignment: number;
    read(c: Module, at: Pointer): Read;
    write(c: Module, at: Pointer, value: Written): void;
}

function scalar(view: "HEAPU8" | "HEAPU16" | "HEAP32" | "HEAPU32" | "HEAPF32", size: number): Type<number> {
    return {
        size,
        alignment: size,
        read: (c, at) => c[view][at / size],
        write: (c, at, value) => (c[view][at / size] = value),
    };
}

function converted<From, To>(
    type: Type<From>,
    out: (value: From, c: Module) => To,
    into: (value: To) => From,
): Type<To> {
    return {
        ...type,
        read: (c, at) => out(type.read(c, at), c),
        write: (c, at, value) => type.write(c, at, into(value)),
    };
}

export const uint8 = scalar("HEAPU8", 1);
export const uint16 = scalar("HEAPU16", 2);
export const int = scalar("HEAP32", 4);
export const uint32 = scalar("HEAPU32", 4);
export const pointer = scalar("HEAPU32", 4);
export const float = scalar("HEAPF32", 4);
export const bool = converted<number, boolean>(uint8, Boolean, Number);

/** Signed, as a function returns it. */
export const handle64: Type<bigint> = {
    size: 8,
    alignment: 8,
    read: (c, at) => BigInt.asIntN(64, c.HEAPU64[at / 8]),
    write: (c, at, value) => (c.HEAPU64[at / 8] = value),
};
export const uint64 = converted<bigint, number>(handle64, Number, BigInt);

export const text: Type<string, Pointer> = { ...pointer, read: (c, at) => c.UTF8ToString(pointer.read(c, at)) };

export function choice<Word>(words: readonly Word[]): Type<Word> {
    return converted(
        uint32,
        (index) => words[index],
        (word) => words.indexOf(word),
    );
}

/** What a shorter value lacks is written as 0. */
export function array(type: Type<number>, length: number): Type<number[], ArrayLike<number>> {
    return {
        size: type.size * length,
        alignment: type.alignment,
        read: (c, at) => Array.from({ length }, (_, i) => type.read(c, at + i * type.size)),
        write(c, at, values) {
            for (let i = 0; i < length; i++) type.write(c, at + i * type.size, values[i] ?? 0);
        },
    };
}

type Fields = Record<string, Type<unknown, never>>;
type Read<F extends Fields> = { [Name in keyof F]: ReturnType<F[Name]["read"]> };
type Written<F extends Fields> = { [Name in keyof F]?: Parameters<F[Name]["write"]>[2] };

export interface Struct<F extends Fields> extends Type<Read<F>, Written<F>> {
    fields: F;
    offsets: Record<keyof F, number>;
}

const roundUp = (size: number, alignment: number) => Math.ceil(size / alignment) * alignment;

/** Fields that are left out are written as 0, which the library takes for their default. */
export function struct<F extends Fields>(fields: F): Struct<F> {
    const names: (keyof F)[] = Object.keys(fields);
    const offsets = {} as Record<keyof F, number>;
    let end = 0;
    for (const name of names) {
        offsets[name] = roundUp(end, fields[name].alignment);
        end = offsets[name] + fields[name].size;
    }
    const alignment = Math.max(...names.map((name) => fields[name].alignment));
    const size = roundUp(end, alignment);
    return {
        size,
        alignment,
        fields,
        offsets,
        read: (c, at) =>
            Object.fromEntries(names.map((name) => [name, fields[name].read(c, at + offsets[name])])) as Read<F>,
        write(c, at, values) {
            c.HEAPU8.fill(0, at, at + size);
            for (const name of names)
                if (values[name] !== undefined) fields[name].write(c, at + offsets[name], values[name] as never);
        },
    };
}
