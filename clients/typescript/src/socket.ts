import { type RulekeeperError, UnavailableError, copyOf, errorFrom, noAnswer } from "./errors.js";
import type { PlayTableResponse, Reply } from "./generated/messages.js";
import type { Socket, SocketConstructor } from "./requests.js";
import { isTransient } from "./retrying.js";

/** A character is at most three bytes, so such a frame is within the server's 1 MiB. */
export const MAX_FRAME_LENGTH = 256 * 1024;

const PROTOCOL = "rulekeeper.v1.json";
const PING = "{}";
const OPEN_TIMEOUT_MS = 3000;

export interface SocketSettings {
  WebSocket: SocketConstructor;
  url: string;
  headers: Record<string, string>;
  silenceMs: number;
}

export interface Listener {
  /** `length` is the reply's share of its frame. */
  onReply(reply: Reply, length: number): void;
  onClose(error: RulekeeperError): void;
}

/** The server closed the socket over a frame that it could not read, and does not say whose. */
export class BadFrameError extends UnavailableError {}

/** One PlayTable stream. It gives each reply to the listener of the instruction that it answers. */
export class PlaySocket {
  /** Resolves once a ping has come back, so the credential is good and frames get through. */
  readonly opened: Promise<void>;
  readonly #silenceMs: number;
  readonly #listeners = new Map<string, Listener>();
  #socket?: Socket;
  #opening?: { resolve: () => void; reject: (error: RulekeeperError) => void };
  #failure?: RulekeeperError;
  #lastTag = 0;
  #batch: string[] = [];
  #batchLength = 0;
  #heardAt = 0;
  #awaitsPong = false;
  #timer: ReturnType<typeof setTimeout>;

  constructor(settings: SocketSettings) {
    this.#silenceMs = settings.silenceMs;
    this.opened = new Promise((resolve, reject) => {
      this.#opening = { resolve, reject };
    });
    const timeout = Math.min(OPEN_TIMEOUT_MS, settings.silenceMs);
    this.#timer = setTimeout(() => this.#fail(noAnswer()), timeout);
    try {
      this.#connect(settings);
    } catch (cause) {
      this.#fail(lost("The socket could not be opened", cause));
    }
  }

  get isOpen(): boolean {
    return !this.#opening && !this.#failure;
  }

  /** Sends an instruction whose request is already JSON, and returns its tag. */
  send(action: "subscribe" | "unsubscribe" | "play", json: string, listener?: Listener): string {
    if (this.#failure) throw copyOf(this.#failure);
    const tag = String(++this.#lastTag);
    if (listener) this.#listeners.set(tag, listener);
    const instruction = `{"tag":"${tag}","${action}":${json}}`;
    if (this.#batchLength + instruction.length > MAX_FRAME_LENGTH) this.#flush();
    if (this.#batch.push(instruction) === 1) queueMicrotask(() => this.#flush());
    this.#batchLength += instruction.length;
    return tag;
  }

  /** Drops any further replies to an instruction. */
  forget(tag: string): void {
    this.#listeners.delete(tag);
  }

  close(): void {
    this.#fail(lost("The socket was closed"));
  }

  #connect({ WebSocket, url, headers }: SocketSettings): void {
    const socket = new WebSocket(url, PROTOCOL);
    this.#socket = socket;
    socket.addEventListener("open", () => {
      const { authorization, "accept-language": acceptLanguage } = headers;
      this.#write(JSON.stringify({ authorization, acceptLanguage }));
      this.#write(PING);
    });
    socket.addEventListener("message", ({ data }) => this.#receive(String(data)));
    socket.addEventListener("error", () => this.#fail(lost("The socket failed")));
    socket.addEventListener("close", () => this.close());
  }

  #flush(): void {
    const batch = this.#batch;
    [this.#batch, this.#batchLength] = [[], 0];
    if (batch.length) this.#write(`{"instructions":[${batch.join(",")}]}`);
  }

  #write(frame: string): void {
    try {
      if (!this.#failure) this.#socket?.send(frame);
    } catch (cause) {
      this.#fail(lost("The socket failed", cause));
    }
  }

  #receive(frame: string): void {
    if (this.#failure) return;
    [this.#heardAt, this.#awaitsPong] = [performance.now(), false];
    let replies: Reply[];
    try {
      replies = [...((JSON.parse(frame) as Partial<PlayTableResponse>).replies ?? [])];
    } catch (cause) {
      this.#fail(lost("The socket sent a frame that is not Rulekeeper's", cause));
      return;
    }
    for (const reply of replies) {
      if (!reply.tag && reply.error) this.#onLastReply(errorFrom(reply.error));
      else this.#listeners.get(reply.tag)?.onReply(reply, frame.length / replies.length);
    }
    if (this.#opening && !this.#failure) {
      this.#opening.resolve();
      this.#opening = undefined;
      clearTimeout(this.#timer);
      this.#checkSilence();
    }
  }

  #onLastReply(error: RulekeeperError): void {
    const concernsAll = this.#opening || isTransient(error) || error.code === "UNAUTHENTICATED";
    const cause = error;
    this.#fail(
      concernsAll ? error : new BadFrameError("UNAVAILABLE", error.message, [], { cause }),
    );
  }

  /** Only an unanswered ping fails the socket, since a browser can hold a timer back for long. */
  #checkSilence(): void {
    if (this.#awaitsPong) {
      this.#fail(noAnswer());
      return;
    }
    const half = this.#silenceMs / 2;
    const untilPing = this.#heardAt + half - performance.now();
    this.#awaitsPong = untilPing <= 0;
    this.#timer = setTimeout(() => this.#checkSilence(), this.#awaitsPong ? half : untilPing);
    if (this.#awaitsPong) this.#write(PING);
  }

  #fail(error: RulekeeperError): void {
    if (this.#failure) return;
    this.#failure = error;
    clearTimeout(this.#timer);
    this.#socket?.close();
    this.#opening?.reject(error);
    for (const listener of this.#listeners.values()) listener.onClose(copyOf(error));
    this.#listeners.clear();
  }
}

function lost(message: string, cause?: unknown): UnavailableError {
  return new UnavailableError("UNAVAILABLE", message, [], cause ? { cause } : undefined);
}
