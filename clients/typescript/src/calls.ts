import { RulekeeperError, UnavailableError, errorIn } from "./errors.js";
import { serverEvents } from "./events.js";
import { Exchange } from "./exchange.js";
import type {
  GetTableResponse,
  MoveAccepted,
  PlayMoveResponse,
  WatchChangesResponse,
  WatchTableResponse,
} from "./generated/messages.js";
import { MoveQueue } from "./move-queue.js";
import { encode, headersFor, newRequestId, toJson } from "./requests.js";
import type { CallOptions, ClientOptions, Encoded, Fields, Route } from "./requests.js";
import { precedesIdempotencyCheck, isBusy, isTransient, pauseMs } from "./retrying.js";
import { type RestCheck, SharedSocket } from "./shared-socket.js";
import { moveOverSocket } from "./socket-move.js";
import { BadFrameError } from "./socket.js";
import { Subscription, viewOf } from "./subscription.js";
import { sleep } from "./waiting.js";

const DAY_MS = 86_400_000;
const REST_CHECK_MS = 10_000;

/** The base of the generated methods: unary calls with retries, paging, and watches that resume. */
export class Calls {
  protected readonly url: string;
  readonly #options: ClientOptions;
  readonly #headers: Record<string, string>;
  readonly #timeoutMs: number;
  readonly #silenceMs: number;
  readonly #retries: number;
  readonly #sockets: SharedSocket[] = [];
  readonly #moves = new MoveQueue();

  /** @param url The server's HTTP port, such as "https://games.example". It may have a path. */
  constructor(url: string | URL = "http://localhost:8080", options: ClientOptions = {}) {
    if (!/^https?:\/\/[^?#@]+$/i.test(String(url))) {
      throw new TypeError("url must start with http:// or https://, and have no user or query");
    }
    this.url = new URL(url).href.replace(/\/+$/, "");
    this.#options = { ...options };
    this.#headers = headersFor(options);
    this.#timeoutMs = duration("timeoutMs", options.timeoutMs ?? 30_000);
    this.#silenceMs = duration("silenceMs", options.silenceMs ?? 25_000);
    this.#retries = options.retries ?? 8;
    if (!(this.#retries >= 0)) throw new RangeError("retries must be 0 or more");
  }

  /** A getter, so that logging a client does not print its token. */
  protected get options(): ClientOptions {
    return this.#options;
  }

  protected async call<Reply>(
    route: Route,
    request: Fields,
    options?: CallOptions,
  ): Promise<Reply> {
    const requestId =
      route.kind === "identified" ? String(request.requestId || newRequestId()) : "";
    const encoded = this.#encode(route, requestId ? { ...request, requestId } : request);
    const attempt = (ms: number) => this.#attempt<Reply>(encoded, ms, options?.signal);
    return this.#retrying(route, requestId, attempt, options?.signal);
  }

  protected async queueMove(
    route: Route,
    getTable: Route,
    fields: Fields,
    options?: CallOptions,
  ): Promise<MoveAccepted> {
    const signal = options?.signal;
    const requestId = String(fields.requestId || newRequestId());
    const request = { ...fields, requestId };
    const [json, encoded] = [toJson(request), this.#encode(route, request)];
    const checkRest = this.#restCheck(getTable, fields);
    let shared = this.#socketFor();

    const attempt = async (ms: number): Promise<MoveAccepted> => {
      const deadline = performance.now() + ms;
      try {
        const accepted = shared && (await moveOverSocket(shared, json, checkRest, ms, signal));
        if (accepted) return accepted;
      } catch (error) {
        // If the bad frame was this move's, REST says what is wrong with it.
        if (error instanceof BadFrameError) shared = undefined;
        throw error;
      }
      const left = deadline - performance.now();
      const { table } = await this.#attempt<Partial<PlayMoveResponse>>(encoded, left, signal);
      return { version: table?.version ?? 0, etag: table?.etag ?? "" };
    };
    const send = () => this.#retrying(route, requestId, attempt, signal);
    return this.#moves.add(fields.tableId, send, signal);
  }

  protected async *items<Item>(
    field: string,
    route: Route,
    request: Fields,
    options?: CallOptions,
  ): AsyncGenerator<Item, void> {
    do {
      const page = await this.call<Fields>(route, request, options);
      yield* page[field] as Item[];
      request = { ...request, pageToken: page.nextPageToken };
    } while (request.pageToken);
  }

  protected async *followTable(
    route: Route,
    getTable: Route,
    request: Fields,
    options?: CallOptions,
  ): AsyncGenerator<WatchTableResponse, void> {
    const { tableId, seat } = request;
    const checkRest = this.#restCheck(getTable, request);
    let hasBegun = false;
    let isSuspect = false;
    for (let failures = 0; ; failures++) {
      const shared: SharedSocket | undefined = isSuspect ? undefined : this.#socketFor(request);
      const subscription: Subscription | undefined =
        shared && new Subscription(shared, request, options?.signal);
      let failure: RulekeeperError | undefined;
      try {
        const isOnSocket = subscription && (await subscription.open(checkRest, !hasBegun));
        const updates = isOnSocket
          ? subscription.updates()
          : this.#stream<WatchTableResponse>(route, request, options);
        for await (const update of updates) {
          const { etag, phase } = update.table;
          request = { ...request, afterVersion: undefined, etag };
          [failures, hasBegun] = [0, true];
          yield update;
          if (phase === "PHASE_ENDED") return;
        }
        if (subscription?.isOver) return;
        if (!isOnSocket) {
          // A stream that began after the last version ends just as one that a proxy has closed.
          const { table } = await this.call<GetTableResponse>(getTable, { tableId, seat }, options);
          const isSeen = table.etag === request.etag || table.version === request.afterVersion;
          if (table.phase === "PHASE_ENDED" && isSeen) return;
        }
      } catch (error) {
        // A server goes on counting a dead connection's subscriptions until it notices.
        failure = this.#resumable(error, hasBegun ? "TOO_MANY_STREAMS" : undefined);
        if (failure.reason === "STREAM_TOO_OLD") failures = 0;
      } finally {
        subscription?.close();
      }
      // If the bad frame was this watch's, the event stream says what is wrong with it.
      isSuspect = failure instanceof BadFrameError && !hasBegun && !subscription?.isAccepted;
      await sleep(pauseMs(failures, failure), options?.signal);
    }
  }

  /** The feed has no end, so a stream that ends with no error was closed by a proxy. */
  protected async *followFeed(
    route: Route,
    request: Fields,
    options?: CallOptions,
  ): AsyncGenerator<WatchChangesResponse, void> {
    let hasCaughtUp = false;
    for (let failures = 0; ; failures++) {
      let failure: RulekeeperError | undefined;
      try {
        for await (const page of this.#stream<WatchChangesResponse>(route, request, options)) {
          // Every stream sends an empty page. After the first, it is news only for its cursor.
          const isEmpty = page.tables.length === 0;
          const isRepeat = hasCaughtUp && isEmpty && page.cursor === request.cursor;
          hasCaughtUp ||= isEmpty;
          request = { ...request, cursor: page.cursor };
          failures = 0;
          if (!isRepeat) yield page;
        }
      } catch (error) {
        failure = this.#resumable(error);
        if (failure.reason === "STREAM_TOO_OLD") failures = 0;
      }
      await sleep(pauseMs(failures, failure), options?.signal);
    }
  }

  /** Returns a stream's failure if resuming can help, and otherwise throws it. */
  #resumable(error: unknown, alsoAfter?: string): RulekeeperError {
    if (!(error instanceof RulekeeperError)) throw error;
    if (!isTransient(error) && error.reason !== alsoAfter) throw error;
    if (error.reason !== "STREAM_TOO_OLD") this.#options.onRetry?.(error);
    return error;
  }

  /** A socket carries one subscription to a view, so a second watch of it needs a second socket. */
  #socketFor(watch?: Fields): SharedSocket | undefined {
    const { webSocket, fetch } = this.#options;
    const WebSocket = webSocket ?? (fetch ? undefined : globalThis.WebSocket);
    if (!WebSocket) return undefined;
    let shared = this.#sockets.find(({ views }) => !(watch && views.has(viewOf(watch))));
    if (!shared) {
      const url = `${this.url.replace(/^http/, "ws")}/v1/tables:play`;
      const settings = { WebSocket, url, headers: this.#headers, silenceMs: this.#silenceMs };
      shared = new SharedSocket(settings);
      this.#sockets.push(shared);
    }
    return shared;
  }

  #restCheck(getTable: Route, { tableId }: Fields): RestCheck {
    const request = this.#encode(getTable, { tableId });
    return () => this.#attempt(request, Math.min(REST_CHECK_MS, this.#silenceMs));
  }

  async #retrying<Reply>(
    route: Route,
    requestId: string,
    attempt: (ms: number) => Promise<Reply>,
    signal?: AbortSignal,
  ): Promise<Reply> {
    const mayRetry = route.kind === "once" ? isBusy : isTransient;
    const deadline = performance.now() + this.#timeoutMs;
    let unanswered: UnavailableError | undefined;
    for (let failures = 0; ; failures++) {
      try {
        return await attempt(deadline - performance.now());
      } catch (error) {
        if (!(error instanceof RulekeeperError)) throw error;
        error.requestId = requestId;
        if (route.kind !== "read" && error instanceof UnavailableError) unanswered = error;
        const pause = pauseMs(failures, error);
        const isExhausted = failures >= this.#retries || performance.now() + pause >= deadline;
        if (isExhausted || !mayRetry(error)) {
          if (unanswered && precedesIdempotencyCheck(error))
            throw Object.assign(unanswered, { cause: error, retryDelayMs: error.retryDelayMs });
          throw error;
        }
        this.#options.onRetry?.(error);
        await sleep(pause, signal);
      }
    }
  }

  async #attempt<Reply>(request: Encoded, ms: number, signal?: AbortSignal): Promise<Reply> {
    const exchange = new Exchange(signal);
    try {
      const { response, body } = await exchange.within(ms, async () => {
        const response = await this.#send(request, exchange);
        return { response, body: await response.text() };
      });
      if (!isSuccess(response, "application/json")) throw errorIn(body, response);
      return parse(body);
    } finally {
      exchange.close();
    }
  }

  async *#stream<Reply>(
    route: Route,
    fields: Fields,
    options?: CallOptions,
  ): AsyncGenerator<Reply> {
    const request = this.#encode(route, fields);
    const signal = options?.signal;
    const exchange = new Exchange(signal);
    const withIdleTimeout = <T>(work: () => Promise<T>) => exchange.within(this.#silenceMs, work);
    try {
      const response = await withIdleTimeout(() => this.#send(request, exchange));
      if (!isSuccess(response, "text/event-stream") || !response.body) {
        throw errorIn(await withIdleTimeout(() => response.text()), response);
      }
      const reader = response.body.getReader();
      const read = async () => (await withIdleTimeout(() => reader.read())).value;
      for await (const { type, data } of serverEvents(read)) {
        signal?.throwIfAborted();
        if (type === "error") throw errorIn(data, response);
        yield parse<Reply>(data);
      }
    } finally {
      exchange.close();
    }
  }

  #encode(route: Route, request: Fields): Encoded {
    return encode(this.url, route, request, this.#headers);
  }

  #send({ url, ...init }: Encoded, { signal }: Exchange): Promise<Response> {
    return (this.#options.fetch ?? fetch)(url, { ...init, signal });
  }
}

function isSuccess(response: Response, type: string): boolean {
  return response.ok && (response.headers.get("content-type") ?? "").startsWith(type);
}

function parse<Reply>(json: string): Reply {
  try {
    return JSON.parse(json);
  } catch (cause) {
    throw new UnavailableError("UNAVAILABLE", "The reply was cut short", [], { cause });
  }
}

function duration(name: string, ms: number): number {
  if (!(ms > 0 && ms <= DAY_MS)) throw new RangeError(`${name} must be from 1 to ${DAY_MS}`);
  return ms;
}
