import { UnavailableError, noAnswer } from "./errors.js";

/** One HTTP request and its reply, which the caller's signal or a timeout can abort. */
export class Exchange {
  readonly #controller = new AbortController();
  readonly #callerSignal?: AbortSignal;

  constructor(signal?: AbortSignal) {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", this.close);
    this.#callerSignal = signal;
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Waits on the network for at most `ms`. Any failure there is an {@link UnavailableError}. */
  async within<T>(ms: number, work: () => Promise<T>): Promise<T> {
    const timer = setTimeout(this.close, ms);
    try {
      return await work();
    } catch (cause) {
      this.#callerSignal?.throwIfAborted();
      if (this.signal.aborted) throw noAnswer();
      throw new UnavailableError("UNAVAILABLE", describe(cause), [], { cause });
    } finally {
      clearTimeout(timer);
    }
  }

  readonly close = (): void => {
    this.#callerSignal?.removeEventListener("abort", this.close);
    this.#controller.abort();
  };
}

/** Node says only "fetch failed", and keeps the why in `cause`. */
function describe(failure: unknown): string {
  if (!(failure instanceof Error)) return String(failure);
  const why = failure.cause instanceof Error ? failure.cause.message : "";
  return why ? `${failure.message}: ${why}` : failure.message;
}
