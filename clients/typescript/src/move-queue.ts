import { UnavailableError } from "./errors.js";
import { waitFor } from "./waiting.js";

/**
 * Sends each table's moves one at a time. The server would play a later move although an earlier
 * one had failed with UNAVAILABLE, and no retry could then restore their order.
 */
export class MoveQueue {
  /** Resolves when a table's moves are done with: with an error if one of them got no answer. */
  readonly #tails = new Map<unknown, Promise<UnavailableError | undefined>>();

  add<T>(tableId: unknown, send: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const inTurn = () =>
      send().catch((error) => {
        // The moves behind it fail too. One that is sent from now on starts a new queue.
        if (error instanceof UnavailableError) this.#tails.delete(tableId);
        throw error;
      });
    const earlier = this.#tails.get(tableId);
    const result = earlier ? after(earlier, inTurn, signal) : inTurn();
    const tail = result
      .then(
        () => undefined,
        // An aborted move may have left the queue before its turn.
        (error) => (error instanceof UnavailableError ? error : earlier),
      )
      .finally(() => {
        if (this.#tails.get(tableId) === tail) this.#tails.delete(tableId);
      });
    this.#tails.set(tableId, tail);
    return result;
  }
}

async function after<T>(
  earlier: Promise<UnavailableError | undefined>,
  send: () => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const cause = await waitFor(earlier, signal);
  if (!cause) return send();
  const message = "The move was not sent, because an earlier one at its table got no answer";
  throw new UnavailableError("UNAVAILABLE", message, [], { cause });
}
