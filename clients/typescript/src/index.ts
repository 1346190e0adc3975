export { Client } from "./client.js";
export { RefusedError, RulekeeperError, UnavailableError, errorFrom } from "./errors.js";
export type { Code, RpcStatus } from "./errors.js";
export { unpack } from "./payloads.js";
export type { Payload, Payloads } from "./payloads.js";
export type { CallOptions, ClientOptions, Input, Socket, SocketConstructor } from "./requests.js";
export type * from "./generated/games.js";
export type * from "./generated/messages.js";
