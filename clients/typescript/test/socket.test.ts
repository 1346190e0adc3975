// Watches and moves over the WebSocket. Node 20 needs --experimental-websocket for these.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { EventEmitter, once, setMaxListeners } from "node:events";
import { type TestContext, after, test } from "node:test";
import { promisify } from "node:util";
import { Client, RefusedError, UnavailableError } from "rulekeeper-client";
import type { ClientOptions, Socket, WatchTableResponse } from "rulekeeper-client";
import { Server, all, relayTo } from "./servers.js";

const server = await new Server().start();
after(server.kill);
const backend = new Client(server.url, { webSocket: false });
const MOVES = ["I a1 b1 c1 d1", "swap"].map((notation) => ({ notation }));
const [move] = MOVES;

type Watch = AsyncGenerator<WatchTableResponse, void>;

async function newTable(at = backend) {
  return (await at.createTable({ game: "lits" })).table.id;
}

async function nextVersion(watch: Watch) {
  return (await watch.next()).value?.table.version;
}

/** A client, with a record of what it does on the network. Its watches stop with the test. */
function observed(t: TestContext, url = server.url, options: ClientOptions = {}) {
  const sockets: Socket[] = [];
  const frames: string[] = [];
  const fetched: string[] = [];
  const events = new EventEmitter();
  class Observed extends WebSocket {
    constructor(url: string, protocol: string) {
      super(url, protocol);
      sockets.push(this);
      this.addEventListener("close", () => events.emit("close"));
    }

    override send(frame: string) {
      super.send(frame);
      frames.push(frame);
      for (const action of ["subscribe", "unsubscribe", "play"]) {
        if (frame.includes(`"${action}":`)) events.emit(action);
      }
    }
  }
  const client = new Client(url, {
    webSocket: Observed,
    fetch: (url, init) => {
      fetched.push(url);
      return fetch(url, init);
    },
    onRetry: (error) => events.emit("retry", error),
    ...options,
  });
  const stopping = new AbortController();
  setMaxListeners(100, stopping.signal);
  t.after(() => stopping.abort());
  const watch = (request: Parameters<Client["watchTable"]>[0]) =>
    client.watchTable(request, { signal: stopping.signal });
  return { client, watch, sockets, frames, fetched, events };
}

async function relayed(t: TestContext, upgrades?: "refuse" | "hang") {
  const relay = await relayTo(server.url, upgrades);
  t.after(relay.close);
  return relay;
}

test("many tables are watched and played on one socket", async (t) => {
  const { client, watch, sockets, fetched } = observed(t);
  const ids = await Promise.all(Array.from({ length: 30 }, () => newTable()));
  const watches = ids.map((tableId) => watch({ tableId }));
  await Promise.all(watches.map(nextVersion));
  const accepted = await Promise.all(ids.map((tableId) => client.sendMove({ tableId, move })));
  for (const [index, each] of watches.entries()) {
    const { id, version, etag } = (await each.next()).value?.table ?? assert.fail();
    assert.deepEqual([id, { version, etag }], [ids[index], accepted[index]]);
  }
  assert.deepEqual([sockets.length, fetched], [1, []]);
});

test("the socket is the default, but not behind a custom fetch or when turned off", async (t) => {
  const relay = await relayed(t);
  const tableId = await newTable();
  const handshakesWith = async (options: ClientOptions) => {
    const watch = new Client(relay.url, options).watchTable({ tableId });
    assert.equal(await nextVersion(watch), 1);
    await watch.return();
    return relay.handshakes;
  };
  assert.equal(await handshakesWith({ fetch }), 0);
  assert.equal(await handshakesWith({ webSocket: false }), 0);
  assert.equal(await handshakesWith({}), 1);
});

test("the token and the language reach the server", async (t) => {
  const { table, seatTokens } = await backend.createTable({ game: "lits" });
  await backend.playMove({ tableId: table.id, move });
  const { watch } = observed(t, server.url, { token: seatTokens[1].token, language: "ja" });
  const { value } = await watch({ tableId: table.id, afterVersion: 1 }).next();
  assert.equal(value?.table.viewerSeat, 2);
  assert.match(value?.events[0].text ?? "", /^席1/);
});

test("a watch starts where it is asked to, and ends after the last version", async (t) => {
  const { watch, fetched } = observed(t);
  const { id: tableId, etag: first } = (await backend.createTable({ game: "lits" })).table;
  await backend.playMove({ tableId, move });
  const { etag: last } = (await backend.cancelTable({ tableId })).table;
  const seen = async (start: object) =>
    (await all(watch({ tableId, ...start }))).map((each) =>
      each.snapshot ? "snapshot" : each.table.version,
    );
  assert.deepEqual(await seen({ afterVersion: 0 }), [1, 2, 3]);
  assert.deepEqual(await seen({ afterVersion: 0, coalesce: true }), [3]);
  assert.deepEqual(await seen({ afterVersion: 2 }), [3]);
  assert.deepEqual(await seen({ etag: first }), [2, 3]);
  for (const start of [{ etag: last }, { afterVersion: 3 }]) {
    assert.deepEqual(await seen(start), []);
  }
  for (const start of [{}, { etag: "lost" }, { afterVersion: 9 }]) {
    assert.deepEqual(await seen(start), ["snapshot"]);
  }
  assert.deepEqual(fetched, []);
});

test("two watches of one view both go on, and either may stop", async (t) => {
  const { watch, fetched } = observed(t);
  const tableId = await newTable();
  const [first, second] = [watch({ tableId }), watch({ tableId, afterVersion: 0 })];
  assert.deepEqual(await Promise.all([first, second].map(nextVersion)), [1, 1]);
  await backend.playMove({ tableId, move });
  assert.deepEqual(await Promise.all([first, second].map(nextVersion)), [2, 2]);
  await first.return();
  await backend.playMove({ tableId, move: MOVES[1] });
  assert.equal(await nextVersion(second), 3);
  assert.deepEqual(fetched, []);
});

test("a watch that is not read is unsubscribed, and later misses nothing", async (t) => {
  const { watch, events } = observed(t);
  const { table } = await backend.createTable({ game: "injawara", players: 99 });
  const tableId = table.id;
  const slow = watch({ tableId });
  await slow.next();
  const unsubscribed = once(events, "unsubscribe");
  let latest = table.version;
  for (const seat of table.status.toMove) {
    const { moves } = await backend.listTableMoves({ tableId, seat, pageSize: 1 });
    latest = (await backend.playMove({ tableId, move: moves[0] })).table.version;
  }
  await unsubscribed;
  for (let version = table.version + 1; version <= latest; version++) {
    assert.equal(await nextVersion(slow), version);
  }
});

test("a ping finds a dead socket, and the watch resumes with its whole request", async (t) => {
  const relay = await relayed(t);
  const { watch, frames, events } = observed(t, relay.url, { silenceMs: 2000 });
  const tableId = await newTable();
  const updates = watch({ tableId, seat: 2, afterVersion: 0, coalesce: true });
  const etag = (await updates.next()).value?.table.etag;
  relay.goSilent();
  await backend.playMove({ tableId, move });
  const [[error], version] = await Promise.all([once(events, "retry"), nextVersion(updates)]);
  assert.deepEqual([error.name, error.code, version], ["UnavailableError", "DEADLINE_EXCEEDED", 2]);
  const resumed = JSON.parse(frames.filter((frame) => frame.includes('"subscribe"'))[1]);
  assert.deepEqual(resumed.instructions[0].subscribe, { tableId, seat: 2, coalesce: true, etag });
});

test("a watch comes back to the socket after an outage, and outlives its age limit", async (t) => {
  const own = await new Server().start();
  t.after(() => own.kill());
  const { client, watch, fetched, events } = observed(t, own.url);
  const tableId = await newTable(client);
  const updates = watch({ tableId });
  await updates.next();

  const next = nextVersion(updates);
  const killed = own.kill();
  for (let failures = 0; failures < 3; failures++) await once(events, "retry");
  await killed;
  const started = own.start("--max-connection-age=1s");
  await once(events, "subscribe");
  const reasons: string[] = [];
  events.on("retry", (error) => reasons.push(error.reason));
  await Promise.all([started, once(events, "subscribe")]);
  await client.sendMove({ tableId, move });
  assert.equal(await next, 2);
  assert.deepEqual(reasons, []);
  assert.ok(!fetched.some((url) => url.includes(":watch")));
});

for (const upgrades of ["refuse", "hang"] as const) {
  test(`watches and moves use REST where a proxy's handshakes ${upgrades}`, async (t) => {
    const relay = await relayed(t, upgrades);
    const { client, watch, sockets, fetched } = observed(t, relay.url);
    const ids = [await newTable(), await newTable()];
    const watches = ids.map((tableId) => watch({ tableId, afterVersion: 1 }));
    const versions = Promise.all(watches.map(nextVersion));
    for (const tableId of ids) assert.equal((await client.sendMove({ tableId, move })).version, 2);
    assert.deepEqual(await versions, [2, 2]);
    assert.equal((await client.sendMove({ tableId: ids[0], move: MOVES[1] })).version, 3);
    assert.equal(fetched.filter((url) => url.includes(":watch")).length, 2);
    assert.equal(sockets.length, 2);
  });
}

test("a client that was blocked tries the socket again later", async (t) => {
  const relay = await relayed(t, "refuse");
  const { client, watch, sockets } = observed(t, relay.url);
  const tableId = await newTable();
  await watch({ tableId }).next();
  const [tried, now] = [sockets.length, performance.now.bind(performance)];
  t.mock.method(performance, "now", () => now() + 3_600_000);
  await client.sendMove({ tableId, move });
  assert.ok(sockets.length > tried);
});

test("a refusal reaches only its own caller, as it does over REST", async (t) => {
  const { client, watch, sockets } = observed(t);
  const tableId = await newTable();
  const bystander = watch({ tableId });
  await bystander.next();
  const refused = { name: "RefusedError", code: "FAILED_PRECONDITION", requestId: /^\w{32}$/ };
  await assert.rejects(client.sendMove({ tableId, move: MOVES[1] }), refused);
  await assert.rejects(watch({ tableId: "nowhere" }).next(), { code: "NOT_FOUND" });
  const huge = { notation: "x".repeat(2 ** 21) };
  await assert.rejects(client.sendMove({ tableId, move: huge }), { reason: "REQUEST_TOO_LARGE" });
  await assert.rejects(client.sendMove({ tableId: "", move }), TypeError);
  assert.equal(sockets.length, 1);

  const mistaken = { tableId, seat: 1, saet: 1 };
  await assert.rejects(watch(mistaken).next(), { name: "RefusedError", reason: "UNKNOWN_FIELD" });
  await assert.rejects(client.sendMove(mistaken), { reason: "UNKNOWN_FIELD" });
  await client.sendMove({ tableId, move });
  assert.equal(await nextVersion(bystander), 2);
});

test("a bad token is a refusal, and a revoked one ends its watch", async (t) => {
  const tableId = await newTable();
  const stranger = observed(t, server.url, { token: "made-up" });
  const refused = { name: "RefusedError", code: "UNAUTHENTICATED" };
  await assert.rejects(stranger.watch({ tableId }).next(), refused);
  await assert.rejects(stranger.client.sendMove({ tableId, move }), refused);

  const seats = [{ playerId: "leaving" }];
  const { table } = await backend.createTable({ game: "lits", seats });
  const { token } = await backend.issuePlayerToken({ playerId: "leaving" });
  const revoked = observed(t, server.url, { token }).watch({ tableId: table.id });
  await revoked.next();
  await backend.revokePlayerTokens({ playerId: "leaving" });
  await assert.rejects(revoked.next(), RefusedError);
});

test("a move whose answer is lost lands once, and before the next", async (t) => {
  const relay = await relayed(t);
  const { client, watch, frames } = observed(t, relay.url);
  const tableId = await newTable();
  await watch({ tableId }).next();
  const direct = observed(t).watch({ tableId, afterVersion: 1 });
  relay.goSilent();
  const accepted = Promise.all(MOVES.map((move) => client.sendMove({ tableId, move })));
  assert.equal(await nextVersion(direct), 2);
  relay.cut();
  assert.deepEqual(
    (await accepted).map(({ version }) => version),
    [2, 3],
  );
  const [first, again] = frames.flatMap((frame) => /"requestId":"\w+"/.exec(frame) ?? []);
  assert.equal(again, first);
});

test("moves behind one that got no answer are not sent, and all can be sent again", async (t) => {
  const relay = await relayed(t);
  const { client, watch, frames, events } = observed(t, relay.url, { retries: 0 });
  const tableId = await newTable();
  await watch({ tableId }).next();
  relay.goSilent();
  events.once("play", relay.cut);
  const [lost, behind] = MOVES.map((move) => client.sendMove({ tableId, move }).catch((e) => e));
  const { requestId } = await lost;
  const again = client.sendMove({ tableId, move, requestId });
  assert.ok((await behind) instanceof UnavailableError);
  assert.equal((await again).version, 2);
  assert.ok(!frames.some((frame) => frame.includes("swap")));
});

test("a move that is aborted while it waits is not sent, and holds nothing up", async (t) => {
  const { client } = observed(t);
  const tableId = await newTable();
  const stopping = new AbortController();
  const first = client.sendMove({ tableId, move });
  const aborted = client.sendMove({ tableId, move: MOVES[1] }, { signal: stopping.signal });
  const last = client.sendMove({ tableId, move: MOVES[1] });
  stopping.abort();
  await assert.rejects(aborted, { name: "AbortError" });
  assert.deepEqual([(await first).version, (await last).version], [2, 3]);
});

test("throttled moves say how long to wait, and then land", async (t) => {
  const own = await new Server().start("--token-rate-limit=2");
  t.after(() => own.kill());
  const trusted = new Client(own.url);
  const { table, seatTokens } = await trusted.createTable({ game: "lits" });
  const { client, events } = observed(t, own.url, { token: seatTokens[0].token });
  const delays: number[] = [];
  events.on("retry", (error) => delays.push(error.retryDelayMs));
  const request = { tableId: table.id, move, requestId: "the-same-move" };
  for (let count = 0; count < 200 && !delays.length; count++) {
    assert.equal((await client.sendMove(request)).version, 2);
  }
  assert.ok(delays[0] > 0);
});

test("the socket closes when idle, and opens again on demand", async (t) => {
  const { client, sockets, events } = observed(t);
  const tableId = await newTable();
  const stopping = new AbortController();
  const watch = client.watchTable({ tableId }, { signal: stopping.signal });
  await watch.next();
  stopping.abort();
  await once(events, "close");
  await assert.rejects(watch.next(), { name: "AbortError" });
  assert.equal((await client.sendMove({ tableId, move })).version, 2);
  assert.equal(sockets.length, 2);
});

for (const upgrades of [undefined, "refuse", "hang"] as const) {
  test(`Node exits by itself where a proxy's handshakes ${upgrades ?? "pass"}`, async (t) => {
    const script = `
      import { Client } from "rulekeeper-client";
      const [client, tableId] = [new Client(process.argv[1]), process.argv[2]];
      await client.sendMove({ tableId, move: ${JSON.stringify(move)} });
      for await (const { table } of client.watchTable({ tableId })) {
        console.log(String(table.version));
        break;
      }`;
    const flags = ["--experimental-websocket", "--input-type=module", "--eval", script];
    const { url } = await relayed(t, upgrades);
    const command = [...flags, url, await newTable()];
    const { stdout } = await promisify(execFile)(process.execPath, command, { timeout: 120_000 });
    assert.equal(stdout, "2\n");
  });
}
