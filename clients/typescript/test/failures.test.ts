import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Client, RefusedError, UnavailableError } from "rulekeeper-client";
import type { ClientOptions, WatchChangesResponse, WatchTableResponse } from "rulekeeper-client";
import { Server, relayTo } from "./servers.js";

const server = await new Server().start();
after(server.kill);
const client = new Client(server.url);
const move = { notation: "I a1 b1 c1 d1" };

async function newTable(at = client) {
  return (await at.createTable({ game: "lits" })).table.id;
}

async function expectTheMove(next: Promise<IteratorResult<WatchTableResponse, void>>) {
  const { value } = await next;
  assert.deepEqual(
    [value?.table.version, value?.snapshot, value?.move?.notation],
    [2, false, move.notation],
  );
}

/** A client whose first request reaches the server, but gets `spoil`'s reply. */
function spoilingFirst(spoil: (reply: Response) => Response, options: ClientOptions = {}) {
  const sent: unknown[] = [];
  const spoilt = client.using({
    ...options,
    fetch: async (url, init) => {
      const reply = await fetch(url, init);
      return sent.push(init.body) === 1 ? spoil(reply) : reply;
    },
  });
  return { spoilt, sent };
}

const LOSSES: Record<string, (reply: Response) => Response> = {
  lost: () => assert.fail("the connection was reset"),
  "cut short": ({ headers }) => new Response('{"table', { headers }),
  "a proxy's error page": () => new Response("<h1>Bad gateway</h1>", { status: 502 }),
  "a proxy's rate limit": () => new Response("<h1>Slow down</h1>", { status: 429 }),
};

for (const [name, loss] of Object.entries(LOSSES)) {
  test(`a move whose reply is ${name} is retried, and lands once`, async () => {
    const { spoilt, sent } = spoilingFirst(loss);
    assert.equal((await spoilt.playMove({ tableId: await newTable(), move })).table.version, 2);
    assert.deepEqual(sent, [sent[0], sent[0]]);
  });
}

test("a change that gave up can be sent again with its id", async () => {
  const tableId = await newTable();
  const { spoilt } = spoilingFirst(LOSSES.lost, { retries: 0 });
  const { requestId } = await spoilt.playMove({ tableId, move }).catch((error) => error);
  assert.equal((await client.playMove({ tableId, move, requestId })).table.version, 2);
});

test("a change with no request id is not repeated", async () => {
  const { spoilt, sent } = spoilingFirst(LOSSES.lost);
  await assert.rejects(spoilt.issuePlayerToken({ playerId: "ann" }), UnavailableError);
  assert.equal(sent.length, 1);
});

for (const method of ["revokePlayerTokens", "erasePlayer"] as const) {
  test(`${method} is retried although it takes no request id`, async () => {
    const { spoilt, sent } = spoilingFirst(LOSSES.lost);
    await spoilt[method]({ playerId: "nobody" });
    assert.equal(sent.length, 2);
  });
}

test("a thumb is not repeated", async () => {
  const { spoilt, sent } = spoilingFirst(LOSSES.lost);
  const thumb = { playerId: "ann", targetId: "bob", thumb: "THUMB_UP" } as const;
  await assert.rejects(spoilt.setThumb(thumb), UnavailableError);
  assert.equal(sent.length, 1);
});

test("guests who share an invitation get a seat each, despite a retry", async () => {
  const seats = [{ invited: true }, { invited: true }];
  const { table, invitation } = await client.createTable({ game: "lits", seats });
  const { spoilt } = spoilingFirst(LOSSES.lost, { token: invitation });
  for (const seat of [1, 2]) {
    assert.equal((await spoilt.joinTable({ tableId: table.id })).seatToken.seat, seat);
  }
});

function busy(reason: string, retryDelay?: string) {
  const details = [
    { "@type": "type.googleapis.com/google.rpc.ErrorInfo", reason },
    ...(retryDelay ? [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay }] : []),
  ];
  const error = { status: "RESOURCE_EXHAUSTED", message: "", details };
  return () => Response.json({ error }, { status: 429 });
}

for (const reason of [
  "BOTS_BUSY",
  "OVERLOADED",
  "TOO_MANY_BAD_CREDENTIALS",
  "TOO_MANY_CALLS",
  "TOO_MANY_CONNECTIONS",
  "TOO_MUCH_UNREAD",
  "TOO_MUCH_WORK",
]) {
  test(`a change with no request id is sent again after ${reason}`, async () => {
    const { spoilt } = spoilingFirst(busy(reason));
    assert.ok((await spoilt.issuePlayerToken({ playerId: "ann" })).token);
  });
}

test("a call and a watch wait for the delay that the server asks for", async (t) => {
  const timers = t.mock.method(globalThis, "setTimeout");
  const tableId = await newTable();
  await spoilingFirst(busy("OVERLOADED", "0.321s")).spoilt.getTable({ tableId });
  const watch = spoilingFirst(busy("OVERLOADED", "0.432s")).spoilt.watchTable({ tableId });
  await watch.next();
  await watch.return();
  const waits = timers.mock.calls.map((call) => call.arguments[1]);
  assert.ok(waits.includes(321) && waits.includes(432));
});

test("a delay that would pass the deadline is reported at once", async () => {
  const { spoilt, sent } = spoilingFirst(busy("TOO_MUCH_WORK", "3600s"));
  await assert.rejects(spoilt.listGames(), { reason: "TOO_MUCH_WORK", retryDelayMs: 3_600_000 });
  assert.equal(sent.length, 1);

  const headers = { "retry-after": "120" };
  const proxied = spoilingFirst(() => new Response("", { status: 503, headers })).spoilt;
  await assert.rejects(proxied.listGames(), { name: "UnavailableError", retryDelayMs: 120_000 });
});

test("a watch that resumes keeps the rest of its request", async () => {
  const tableId = await newTable();
  const { table } = await client.getTable({ tableId });
  await client.playMove({ tableId, move });
  const headers = { "content-type": "text/event-stream" };
  const asked: object[] = [];
  const proxied = client.using({
    fetch: async (url, init) => {
      if (url.includes(":watch")) asked.push(Object.fromEntries(new URL(url).searchParams));
      if (asked.length > 1 || !url.includes(":watch")) return fetch(url, init);
      return new Response(`data: ${JSON.stringify({ table })}\n\n`, { headers });
    },
  });
  const watch = proxied.watchTable({ tableId, seat: 1, afterVersion: 0, coalesce: true });
  await watch.next();
  await expectTheMove(watch.next());
  await watch.return();
  assert.deepEqual(asked[1], { seat: "1", coalesce: "true", etag: table.etag });
});

test("a move that landed is not reported as refused once its token is revoked", async () => {
  const { table, seatTokens } = await client.createTable({ game: "lits" });
  const tableId = table.id;
  const unlucky = client.using({
    token: seatTokens[0].token,
    fetch: async (url, init) => {
      const reply = await fetch(url, init);
      if (!reply.ok) return reply;
      await client.issueSeatToken({ tableId, seat: 1 });
      return LOSSES.lost(reply);
    },
  });
  const error = await unlucky.playMove({ tableId, move }).catch((error) => error);
  assert.deepEqual([error.name, error.cause?.code], ["UnavailableError", "UNAUTHENTICATED"]);
  assert.equal((await client.getTable({ tableId })).table.status.toMove[0], 2);
});

test("a page that is not the API is reported, and not retried", async () => {
  const { spoilt } = spoilingFirst(() => new Response("<h1>Welcome</h1>"));
  await assert.rejects(spoilt.listGames(), { name: "RulekeeperError", code: "UNKNOWN" });
});

test("retries run out when nothing listens", async () => {
  const relay = await relayTo(server.url);
  relay.close();
  let retries = 0;
  const lonely = new Client(relay.url, { retries: 2, onRetry: () => retries++ });
  await assert.rejects(lonely.listGames(), /ECONNREFUSED/);
  assert.equal(retries, 2);
});

test("a call that gets no answer meets its deadline, or its signal", async () => {
  const fetch = (_: string, { signal }: RequestInit) =>
    new Promise<Response>((_, reject) => signal?.addEventListener("abort", reject));
  const waiting = client.using({ fetch });
  await assert.rejects(waiting.using({ timeoutMs: 50 }).listGames(), { code: "DEADLINE_EXCEEDED" });
  const signal = AbortSignal.timeout(50);
  await assert.rejects(waiting.listGames({}, { signal }), { name: "TimeoutError" });
});

test("a watch resumes across a killed server, and past the age limit of its streams", async (t) => {
  const own = await new Server().start();
  t.after(() => own.kill());
  let streams = 0;
  let onThird = () => {};
  const third = new Promise<void>((resolve) => (onThird = resolve));
  const client = new Client(own.url, {
    fetch: async (url, init) => {
      const reply = await fetch(url, init);
      if (url.includes(":watch") && ++streams === 3) onThird();
      return reply;
    },
  });
  const tableId = await newTable(client);
  const watch = client.watchTable({ tableId });
  assert.ok((await watch.next()).value?.snapshot);

  const next = watch.next();
  await own.kill();
  await own.start("--max-connection-age=1s");
  await third;
  await client.playMove({ tableId, move });
  await expectTheMove(next);
  await watch.return();
});

test("a watch notices a dead connection", async (t) => {
  const relay = await relayTo(server.url);
  t.after(relay.close);
  const tableId = await newTable();
  const watch = new Client(relay.url, { silenceMs: 1000 }).watchTable({ tableId });
  await watch.next();
  relay.goSilent();
  await client.playMove({ tableId, move });
  await expectTheMove(watch.next());
  await watch.return();
});

test("a watch that a proxy closes in mid-event resumes", async () => {
  const tableId = await newTable();
  await client.playMove({ tableId, move });
  const { spoilt } = spoilingFirst(({ headers }) => new Response('data: {"tab', { headers }));
  const watch = spoilt.watchTable({ tableId, afterVersion: 1 });
  await expectTheMove(watch.next());
  await watch.return();
});

test("a watch reads events that arrive a byte at a time", async () => {
  const tableId = await newTable();
  await client.playMove({ tableId, move });
  const bytewise = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, out) {
      for (const byte of chunk) out.enqueue(Uint8Array.of(byte));
    },
  });
  const split = (reply: Response) => new Response(reply.body?.pipeThrough(bytewise), reply);
  const { spoilt } = spoilingFirst(split, { language: "ja" });
  const watch = spoilt.watchTable({ tableId, afterVersion: 1 });
  assert.match((await watch.next()).value?.events[0].text ?? "", /^席1[^\ufffd]+$/);
  await watch.return();
});

test("a watch stops when its token is revoked, or at its signal", async () => {
  const tableId = await newTable();
  const { token } = await client.issueSpectatorToken({ tableId });
  const revoked = client.using({ token }).watchTable({ tableId });
  await revoked.next();
  await client.issueSpectatorToken({ tableId, revokeOthers: true });
  await client.playMove({ tableId, move });
  await assert.rejects(revoked.next(), RefusedError);

  const stopping = new AbortController();
  const stopped = client.watchTable({ tableId }, { signal: stopping.signal });
  await stopped.next();
  const next = stopped.next();
  stopping.abort();
  await assert.rejects(next, { name: "AbortError" });
});

async function nextIds(feed: AsyncGenerator<WatchChangesResponse, void>) {
  return (await feed.next()).value?.tables.map(({ id }) => id);
}

/** An empty page comes again if the hour turns, since that renews its cursor. */
async function nextNews(feed: AsyncGenerator<WatchChangesResponse, void>) {
  let ids = await nextIds(feed);
  while (ids?.length === 0) ids = await nextIds(feed);
  return ids;
}

/** A new player's token, and a function that gives them a table. */
async function newPlayer(playerId: string) {
  const { token } = await client.issuePlayerToken({ playerId });
  const seat = async () =>
    (await client.createTable({ game: "lits", seats: [{ playerId }] })).table.id;
  return { token, seat };
}

test("the feed resumes across a killed server, and past the age limit of its streams", async (t) => {
  const own = await new Server().start();
  t.after(() => own.kill());
  let streams = 0;
  let onThird = () => {};
  const third = new Promise<void>((resolve) => (onThird = resolve));
  const client = new Client(own.url, {
    fetch: async (url, init) => {
      const reply = await fetch(url, init);
      if (url.includes(":watch") && ++streams === 3) onThird();
      return reply;
    },
  });
  const first = await newTable(client);
  const feed = client.watchChanges();
  assert.deepEqual([await nextIds(feed), await nextIds(feed)], [[first], []]);

  const next = nextNews(feed);
  await own.kill();
  await own.start("--max-connection-age=1s");
  await third;
  const second = await newTable(client);
  assert.deepEqual(await next, [second]);
  await feed.return();
});

test("the feed notices a dead connection", async (t) => {
  const relay = await relayTo(server.url);
  t.after(relay.close);
  const { token, seat } = await newPlayer("unplugged");
  const first = await seat();
  const feed = new Client(relay.url, { token, silenceMs: 1000 }).watchChanges();
  assert.deepEqual([await nextIds(feed), await nextIds(feed)], [[first], []]);
  relay.goSilent();
  const missed = await seat();
  assert.deepEqual(await nextIds(feed), [missed]);
  await feed.return();
});

test("the feed resumes when a proxy closes it cleanly, and repeats no page", async () => {
  const { token, seat } = await newPlayer("proxied");
  const first = await seat();
  const { cursor } = await client.using({ token }).listChanges();
  const pages = [
    { tables: [{ id: first }], cursor },
    { tables: [], cursor },
    { tables: [], cursor },
  ];
  const asked: (string | null)[] = [];
  const proxied = client.using({
    token,
    fetch: async (url, init) => {
      asked.push(new URL(url).searchParams.get("cursor"));
      const page = pages.shift();
      if (!page) return fetch(url, init);
      const headers = { "content-type": "text/event-stream" };
      return new Response(`data: ${JSON.stringify(page)}\n\ndata: {"tab`, { headers });
    },
  });
  const feed = proxied.watchChanges();
  assert.deepEqual([await nextIds(feed), await nextIds(feed)], [[first], []]);
  const second = await seat();
  assert.deepEqual(await nextIds(feed), [second]);
  assert.deepEqual(asked, [null, cursor, cursor, cursor]);
  await feed.return();
});

test("the feed stops at a bad cursor, a revoked token or its signal", async () => {
  await assert.rejects(client.watchChanges({ cursor: "x" }).next(), { reason: "BAD_CURSOR" });

  const { token } = await newPlayer("leaving");
  const stopping = new AbortController();
  const stopped = client.using({ token }).watchChanges({}, { signal: stopping.signal });
  await stopped.next();
  const next = stopped.next();
  stopping.abort();
  await assert.rejects(next, { name: "AbortError" });

  const revoked = client.using({ token }).watchChanges();
  await revoked.next();
  await client.revokePlayerTokens({ playerId: "leaving" });
  await assert.rejects(revoked.next(), { code: "UNAUTHENTICATED" });
});
