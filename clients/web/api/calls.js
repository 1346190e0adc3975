// Calls the REST API.

import { language } from "../page/language.js";
import { METHODS } from "./methods.js";

/** Where the server is. A proxy may serve it under a path. */
export const ROOT = new URL("../../", import.meta.url);

const CALL_TIMEOUT_MS = 30_000;
const RETRY_PAUSES_MS = [300, 1000, 3000];
// The server did nothing, and will have room again soon.
const BUSY = new Set([
  "BOTS_BUSY",
  "OVERLOADED",
  "TOO_MANY_BAD_CREDENTIALS",
  "TOO_MANY_CALLS",
  "TOO_MANY_CONNECTIONS",
  "TOO_MUCH_UNREAD",
  "TOO_MUCH_WORK",
]);
// Rather than leave a player waiting for longer, the page shows the refusal.
const MAX_RETRY_DELAY_MS = 30_000;
// The Date header counts whole seconds, so a smaller difference says nothing.
const MIN_SKEW_MS = 2500;

/** The last call, and the last that asked for a change. Neither holds its token. */
export const latest = { call: null, change: null };

let skew = 0;

/** A refusal, or with no message a server that could not be reached. */
export class CallError extends Error {
  constructor({ status = "UNAVAILABLE", message = "", details = [] } = {}) {
    const detail = (type) => details.find((each) => each["@type"].endsWith(type));
    super(detail("LocalizedMessage")?.message ?? message);
    this.status = status;
    this.reason = detail("ErrorInfo")?.reason ?? "";
    this.metadata = detail("ErrorInfo")?.metadata ?? {};
    this.retryDelayMs = 1000 * Number.parseFloat(detail("RetryInfo")?.retryDelay ?? "0s");
  }
}

/**
 * Retries a call that the server was too busy for. It also retries one whose outcome is unknown,
 * so make each change idempotent with a `requestId`.
 */
export async function call(name, request = {}, { token } = {}) {
  for (const pause of [...RETRY_PAUSES_MS, null]) {
    try {
      const reply = await send(name, request, token, AbortSignal.timeout(CALL_TIMEOUT_MS));
      return await reply.json();
    } catch (cause) {
      const error = cause instanceof CallError ? cause : new CallError();
      const isTransient = error.status === "UNAVAILABLE" || BUSY.has(error.reason);
      if (!isTransient || pause === null || error.retryDelayMs > MAX_RETRY_DELAY_MS) throw error;
      await sleep(Math.max(pause, error.retryDelayMs));
    }
  }
}

export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** One attempt. Resolves with the response if it is a success. */
export async function send(name, request, token, signal) {
  const prepared = prepare(name, request, Boolean(token));
  latest.call = prepared;
  if (prepared.verb !== "GET" && !request.validateOnly) latest.change = prepared;

  const headers = { "accept-language": prepared.language };
  if (token) headers.authorization = `Bearer ${token}`;
  if (prepared.body) headers["content-type"] = "application/json";
  const reply = await fetch(prepared.url, {
    method: prepared.verb,
    headers,
    body: prepared.body,
    signal,
  });
  const difference = Date.parse(reply.headers.get("date")) - Date.now();
  skew = Math.abs(difference) > MIN_SKEW_MS ? difference : 0;
  if (!reply.ok) throw new CallError((await reply.json()).error);
  return reply;
}

export function serverTime() {
  return Date.now() + skew;
}

export function newRequestId() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("");
}

function prepare(name, request, authorized) {
  const [service, verb, template] = METHODS[name];
  const rest = { ...request };
  const path = template.replace(/\{(\w+)\}/g, (_, variable) => {
    delete rest[variable];
    return encodeURIComponent(request[variable]);
  });
  const url = new URL(`.${path}`, ROOT);
  if (verb === "GET") {
    for (const [key, value] of Object.entries(rest)) {
      for (const each of [value ?? []].flat()) url.searchParams.append(key, each);
    }
  }
  const body = verb === "GET" ? undefined : JSON.stringify(rest);
  return { name, service, verb, url, body, request, authorized, language: language() };
}
