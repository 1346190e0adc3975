import { RulekeeperError, copyOf } from "./errors.js";
import { isTransient } from "./retrying.js";
import { PlaySocket, type SocketSettings } from "./socket.js";

/** Long enough for a bot's next move to find the socket open. Node cannot exit meanwhile. */
const IDLE_MS = 1000;
const BLOCKED_MS = 5 * 60_000;

/** One attempt at any REST call. It rejects with a {@link RulekeeperError}. */
export type RestCheck = () => Promise<unknown>;

/** A socket that is open while it has users, and that gives way to REST where it is blocked. */
export class SharedSocket {
  /** The views that are subscribed to. The server keeps one subscription for each. */
  readonly views = new Set<string>();
  readonly #settings: SocketSettings;
  #socket?: PlaySocket;
  #connecting?: Promise<PlaySocket | undefined>;
  #blockedUntil = 0;
  #users = 0;
  #idleTimer?: ReturnType<typeof setTimeout>;

  constructor(settings: SocketSettings) {
    this.#settings = settings;
  }

  /** Keeps the socket open until a matching `release`. */
  hold(): void {
    this.#users++;
    clearTimeout(this.#idleTimer);
  }

  release(): void {
    this.#users--;
    this.#closeWhenIdle();
  }

  /** Resolves with an open socket, or with nothing if the caller is to use REST. */
  async connect(checkRest: RestCheck): Promise<PlaySocket | undefined> {
    if (this.#socket?.isOpen) return this.#socket;
    if (performance.now() < this.#blockedUntil) return undefined;
    this.#connecting ??= this.#openUnlessBlocked(checkRest).finally(() => {
      this.#connecting = undefined;
      this.#closeWhenIdle();
    });
    try {
      return await this.#connecting;
    } catch (error) {
      if (!(error instanceof RulekeeperError)) throw error;
      // Any other refusal, such as TOO_MANY_STREAMS, need not hold for a REST call.
      if (isTransient(error) || error.code === "UNAUTHENTICATED") throw copyOf(error);
      return undefined;
    }
  }

  /**
   * A WebSocket does not say why its handshake failed. It counts as blocked only if it fails both
   * before and after REST has answered, which a server that is down or starting does not cause.
   */
  async #openUnlessBlocked(checkRest: RestCheck): Promise<PlaySocket | undefined> {
    if (await this.#open()) return this.#socket;
    await checkRest().catch((error) => {
      if (isTransient(error)) throw error;
    });
    if (await this.#open()) return this.#socket;
    this.#blockedUntil = performance.now() + BLOCKED_MS;
    return undefined;
  }

  /** Returns false if the server was not reached, and throws if it refused. */
  async #open(): Promise<boolean> {
    const socket = new PlaySocket(this.#settings);
    try {
      await socket.opened;
    } catch (error) {
      if ((error as RulekeeperError).reason) throw error;
      return false;
    }
    this.#socket = socket;
    return true;
  }

  #closeWhenIdle(): void {
    const socket = this.#socket;
    clearTimeout(this.#idleTimer);
    if (!this.#users && socket?.isOpen) this.#idleTimer = setTimeout(() => socket.close(), IDLE_MS);
  }
}
