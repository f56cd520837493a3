// esbuild imports these files as strings.

declare module "*.glsl" {
    const text: string;
    export default text;
}

declare module "*.mtl" {
    const text: string;
    export default text;
}
