// The TypeScript client, which `make typescript` compiles. Its types are in rulekeeper.d.ts.

export * from "../generated/index.js";
export { encode, newRequestId } from "../generated/requests.js";
export { sleep } from "../generated/waiting.js";
