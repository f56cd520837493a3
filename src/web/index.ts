export type * from "./api.js";
export { AfterglowError, type Status } from "./error.js";
export { createWorld } from "./world.js";
