import { type RulekeeperError, UnavailableError } from "./errors.js";

const FIRST_PAUSE_MS = 100;
const MAX_PAUSE_MS = 2000;
const BUSY = ["TOO_MANY_CALLS", "TOO_MUCH_UNREAD", "BOTS_BUSY"];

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

/** Exponential backoff. Jitter keeps clients that lost a server from coming back together. */
export function pauseMs(failures: number): number {
  return Math.min(FIRST_PAUSE_MS * 2 ** failures, MAX_PAUSE_MS) * (0.5 + Math.random() / 2);
}

export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const stop = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", stop);
      resolve();
    }, ms);
    signal?.addEventListener("abort", stop, { once: true });
  });
}
