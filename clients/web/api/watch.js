// Follows a table's stream of server-sent events, and resumes it whenever it breaks.

import { CallError, send, sleep } from "./calls.js";
import { versionsUpTo } from "./events.js";

// The server sends a comment every ten seconds.
const SILENCE_TIMEOUT_MS = 30_000;
const MAX_PAUSE_MS = 8000;
const HIDDEN_PAUSE_MS = 10_000;
const HIDDEN_POLL_MS = 1500;
const TRANSIENT = new Set(["UNAVAILABLE", "RESOURCE_EXHAUSTED", "INTERNAL"]);

/**
 * Gives `onHistory` the versions up to `table`'s, and then gives `onUpdate` what follows, with the
 * version that it follows, until the table ends or `signal` aborts. A snapshot means that a
 * failover lost versions, so `onHistory` is called again after one.
 *
 * Rejects only with a refusal that another attempt would meet again.
 *
 * Over HTTP/1.1 a browser has six connections to a host for all its tabs, so a hidden tab
 * holds none: it polls briefly now and then.
 */
export async function watch(request, table, listeners) {
  const { token, signal, onHistory, onUpdate, onConnection } = listeners;
  let hasHistory = false;
  let failures = 0;
  while (!signal.aborted) {
    let watchdog;
    let retryDelayMs = 0;
    try {
      if (!hasHistory) onHistory(await versionsUpTo(table.version, request, token));
      hasHistory = true;
      if (signal.aborted || table.phase === "PHASE_ENDED") return;

      watchdog = idleWatchdog(signal);
      const resuming = { ...request, etag: table.etag, coalesce: true };
      const reply = await send("WatchTable", resuming, token, watchdog.signal);
      failures = 0;
      onConnection(true);
      for await (const update of updatesIn(reply, watchdog.onActivity)) {
        onUpdate(update, table.version);
        table = update.table;
        hasHistory = !update.snapshot;
        if (update.snapshot) break;
        if (table.phase === "PHASE_ENDED") return;
      }
    } catch (error) {
      if (error instanceof CallError && !TRANSIENT.has(error.status)) throw error;
      if (!signal.aborted && !document.hidden) onConnection(++failures < 2);
      retryDelayMs = error.retryDelayMs ?? 0;
    } finally {
      watchdog?.close();
    }
    const backoff = document.hidden ? HIDDEN_PAUSE_MS : Math.min(250 * 2 ** failures, MAX_PAUSE_MS);
    await Promise.all([pause(backoff), sleep(retryDelayMs)]);
  }
}

/** A signal that aborts with `leaving`, or when `onActivity` has not been called for too long. */
function idleWatchdog(leaving) {
  const controller = new AbortController();
  let timer;
  const close = () => {
    clearTimeout(timer);
    controller.abort();
  };
  const onActivity = () => {
    clearTimeout(timer);
    timer = setTimeout(close, document.hidden ? HIDDEN_POLL_MS : SILENCE_TIMEOUT_MS);
  };
  leaving.addEventListener("abort", close, { signal: controller.signal });
  document.addEventListener("visibilitychange", onActivity, { signal: controller.signal });
  timer = setTimeout(close, SILENCE_TIMEOUT_MS);
  return { signal: controller.signal, onActivity, close };
}

async function* updatesIn(reply, onActivity) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    onActivity();
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop();
    for (const line of lines.filter((each) => each.startsWith("data:"))) {
      const message = JSON.parse(line.slice("data:".length));
      if (message.error) throw new CallError(message.error);
      yield message;
    }
  }
}

/** Ends early if the tab is shown or hidden. */
function pause(milliseconds) {
  return new Promise((resolve) => {
    const wake = () => resolve(document.removeEventListener("visibilitychange", wake));
    document.addEventListener("visibilitychange", wake);
    setTimeout(wake, milliseconds);
  });
}
