export * from "../../typescript/src/index.js";
export { encode, newRequestId } from "../../typescript/src/requests.js";
export type { Fields, Route } from "../../typescript/src/requests.js";
export { sleep } from "../../typescript/src/waiting.js";
