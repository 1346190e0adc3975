import { type RulekeeperError, UnavailableError } from "./errors.js";

const FIRST_PAUSE_MS = 100;
const MAX_PAUSE_MS = 2000;
/** A timer that is set for longer fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;
/** The server did nothing, and will have room again soon. */
const BUSY = [
  "BOTS_BUSY",
  "OVERLOADED",
  "TOO_MANY_BAD_CREDENTIALS",
  "TOO_MANY_CALLS",
  "TOO_MANY_CONNECTIONS",
  "TOO_MUCH_UNREAD",
  "TOO_MUCH_WORK",
];

export function isBusy(error: RulekeeperError): boolean {
  return BUSY.includes(error.reason);
}

export function isTransient(error: RulekeeperError): boolean {
  return error instanceof UnavailableError || isBusy(error);
}

/** Such a refusal can come before a request id is looked up, so an earlier try may have landed. */
export function precedesIdempotencyCheck({ code }: RulekeeperError): boolean {
  return code === "UNAUTHENTICATED" || code === "RESOURCE_EXHAUSTED";
}

/**
 * Exponential backoff, or the delay that the server asks for if that is longer. Jitter keeps
 * clients that lost a server from coming back together.
 */
export function pauseMs(failures: number, error?: RulekeeperError): number {
  const backoff =
    Math.min(FIRST_PAUSE_MS * 2 ** failures, MAX_PAUSE_MS) * (0.5 + Math.random() / 2);
  return Math.min(Math.max(backoff, error?.retryDelayMs ?? 0), MAX_TIMER_MS);
}
