import { type RulekeeperError, errorFrom } from "./errors.js";
import type { Reply, Table, WatchTableResponse } from "./generated/messages.js";
import { type Fields, toJson } from "./requests.js";
import type { RestCheck, SharedSocket } from "./shared-socket.js";
import type { Listener, PlaySocket } from "./socket.js";
import { waitFor } from "./waiting.js";

/** In characters of JSON. */
const MAX_UNREAD_LENGTH = 1024 * 1024;

/** What the server tells subscriptions apart by. */
export function viewOf({ tableId, seat }: Fields): string {
  return `${Number(seat ?? 0)} ${tableId}`;
}

/**
 * One watch's updates from one socket.
 *
 * A WebSocket has no backpressure. So once too much is unread it unsubscribes, and its updates end
 * after those that it holds. The watch then resumes from the last one.
 */
export class Subscription implements Listener {
  /** Whether the table has ended, so that there is nothing to resume. */
  isOver = false;
  /** Whether the server has been able to read the request. */
  isAccepted = false;
  readonly #shared: SharedSocket;
  readonly #request: Fields;
  readonly #signal?: AbortSignal;
  readonly #unread: { update: WatchTableResponse; length: number }[] = [];
  #unreadLength = 0;
  #socket?: PlaySocket;
  #tag = "";
  #isProbing = false;
  #isClosed = false;
  #failure?: RulekeeperError;
  #wake = () => {};

  constructor(shared: SharedSocket, request: Fields, signal?: AbortSignal) {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", this.close);
    [this.#shared, this.#request, this.#signal] = [shared, request, signal];
    shared.views.add(viewOf(request));
    shared.hold();
  }

  /**
   * Returns false if there is no socket to be had.
   *
   * A subscription that starts after a table's last version gets no reply, just as at a quiet
   * table. So if that may be the case, it first asks for a snapshot that the caller does not see.
   */
  async open(checkRest: RestCheck, mayStartAtEnd: boolean): Promise<boolean> {
    this.#socket = await waitFor(this.#shared.connect(checkRest), this.#signal);
    this.#signal?.throwIfAborted();
    if (!this.#socket) {
      this.close();
      return false;
    }
    const { etag, afterVersion, ...fromSnapshot } = this.#request;
    this.#isProbing = mayStartAtEnd && (Boolean(etag) || Number(afterVersion) > 0);
    this.#subscribe(this.#isProbing ? fromSnapshot : this.#request);
    return true;
  }

  async *updates(): AsyncGenerator<WatchTableResponse, void> {
    for (;;) {
      this.#signal?.throwIfAborted();
      const next = this.#unread.shift();
      if (next) {
        this.#unreadLength -= next.length;
        yield next.update;
      } else if (this.#failure) {
        throw this.#failure;
      } else if (this.#isClosed) {
        return;
      } else {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    }
  }

  readonly close = (): void => {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#signal?.removeEventListener("abort", this.close);
    this.#socket?.forget(this.#tag);
    if (this.#tag && this.#socket?.isOpen && !this.isOver && !this.#failure) {
      const { tableId, seat } = this.#request;
      this.#socket.send("unsubscribe", toJson({ tableId, seat }));
    }
    this.#shared.views.delete(viewOf(this.#request));
    this.#shared.release();
    this.#wake();
  };

  onReply({ update, error }: Reply, length: number): void {
    if (error) this.onClose(errorFrom(error));
    if (!update) return;
    const isProbe = this.#isProbing;
    this.#isProbing = false;
    // The server answers a version that it does not have yet with a snapshot, as this is.
    const isAhead =
      !this.#request.etag && Number(this.#request.afterVersion) > update.table.version;
    if (isProbe && !isAhead && !this.#startsAfter(update.table)) {
      this.#subscribe(this.#request);
      return;
    }
    if (!isProbe || isAhead) {
      this.#unread.push({ update, length });
      this.#unreadLength += length;
      this.#wake();
    }
    this.isAccepted = true;
    this.isOver = update.table.phase === "PHASE_ENDED";
    if (this.isOver || this.#unreadLength > MAX_UNREAD_LENGTH) this.close();
  }

  onClose(error: RulekeeperError): void {
    this.#failure = error;
    this.close();
  }

  #subscribe(request: Fields): void {
    this.#socket?.forget(this.#tag);
    this.#tag = this.#socket?.send("subscribe", toJson(request), this) ?? "";
  }

  #startsAfter(table: Table): boolean {
    const { etag, afterVersion } = this.#request;
    return etag ? etag === table.etag : Number(afterVersion) === table.version;
  }
}
