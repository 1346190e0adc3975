import assert from "node:assert/strict";
import { after, test } from "node:test";
import { inspect } from "node:util";
import { Client, type Move, RefusedError, errorFrom, unpack } from "rulekeeper-client";
import { Server, all } from "./servers.js";

const server = await new Server().start();
after(server.kill);
const client = new Client(server.url);

for (const { id: game, minPlayers } of (await client.listGames()).games) {
  test(`${game} is played to its end by typed moves, and watched`, async () => {
    const created = await client.createTable({ game, players: Math.max(2, minPlayers), seed: 1n });
    const seats = created.seatTokens.map(({ token }) => client.using({ token }));
    let { table } = created;
    const tableId = table.id;
    const watched = all(client.watchTable({ tableId, afterVersion: 0 }));
    while (!table.status.over) {
      const seat = seats[table.status.toMove[0] - 1];
      const { moves } = await seat.listTableMoves({ tableId, includeTyped: true, pageSize: 10 });
      const { typed } = moves[table.version % moves.length];
      ({ table } = await seat.playMove({ tableId, move: { typed }, etag: table.etag }));
    }

    assert.equal(table.endReason, "END_REASON_COMPLETED");
    const versions = (await watched).map((update) => update.table.version);
    assert.deepEqual(
      versions,
      Array.from({ length: table.version }, (_, index) => index + 1),
    );
    assert.deepEqual(await all(client.watchTable({ tableId, etag: table.etag })), []);
    assert.deepEqual(await all(client.watchTable({ tableId, afterVersion: table.version })), []);
    const { record } = await client.exportTable({ tableId });
    assert.deepEqual((await client.verifyRecord({ record })).status?.winners, table.status.winners);
  });
}

test("every method reaches a route", async () => {
  const names = Object.getOwnPropertyNames(Object.getPrototypeOf(Client.prototype));
  const methods = client as unknown as Record<string, (request: object) => Promise<unknown>>;
  const callWithPath = (name: string, request: object): Promise<unknown> =>
    methods[name](request).catch((error) => {
      const missing = /^(\w+) must be a string/.exec(error.message);
      return missing
        ? callWithPath(name, { ...request, [missing[1]]: "x" })
        : Promise.reject(error);
    });
  const unary = names.filter((name) => !/^(constructor|iter|watch)/.test(name));
  assert.ok(unary.length > 40);
  for (const name of unary) {
    await callWithPath(name, {}).catch((error) => {
      assert.ok(error instanceof RefusedError, `${name}: ${error}`);
      assert.doesNotMatch(error.reason, /UNKNOWN_ROUTE|WRONG_HTTP_METHOD|UNKNOWN_FIELD/);
    });
  }
});

test("a refusal carries its reason, parameters and translation", async () => {
  const tableId = (await client.createTable({ game: "lits" })).table.id;
  await client.playMove({ tableId, move: { notation: "L a1 b1 c1 a2" } });
  const move = { notation: "T b2 c2 d2 c3" };
  const error = await client
    .using({ language: "ja" })
    .playMove({ tableId, move })
    .catch((e) => e);
  assert.ok(error instanceof RefusedError);
  assert.deepEqual([error.code, error.domain], ["FAILED_PRECONDITION", "lits.rulekeeper"]);
  assert.equal(error.params.cells, "a1 b1 a2 b2");
  assert.notEqual(error.text, error.message);
  assert.ok(error.reason && error.logId);
});

test("a batch's errors read as a call's do", async () => {
  const { state } = await client.newGame({ game: "lits" });
  const requests = [{ state, moves: [{ notation: "swap" }] }];
  const [{ error }] = (await client.batchApplyMoves({ requests })).results;
  assert.ok(error && errorFrom(error) instanceof RefusedError);
  assert.equal(errorFrom(error).code, "FAILED_PRECONDITION");
});

test("a payload narrows by its type", async () => {
  const { view } = (await client.createTable({ game: "lits" })).table;
  assert.equal(unpack(view, "rulekeeper.games.lits.v1.View").rows.length, 10);
  assert.throws(() => unpack(view, "rulekeeper.games.tenpenny.v1.View"), TypeError);
  if (view?.["@type"] !== "type.googleapis.com/rulekeeper.games.lits.v1.View") assert.fail();
  assert.equal(view.xSeat, 1);
});

declare module "rulekeeper-client" {
  interface Payloads {
    "outside.v1.Move": { roll: boolean };
  }
}

test("an outside game's payload can be added to the types", () => {
  const typed = { "@type": "type.googleapis.com/outside.v1.Move", roll: true } as const;
  const move: Move = { seat: 1, notation: "roll", typed };
  assert.equal(unpack(move.typed, "outside.v1.Move").roll, true);
});

test("the types and the client catch mistakes", async () => {
  // @ts-expect-error: no such field
  await assert.rejects(client.createTable({ gmae: "lits" }), { reason: "UNKNOWN_FIELD" });
  // @ts-expect-error: no table is named
  await assert.rejects(client.getTable({}), /tableId must be a string/);
  await assert.rejects(client.getReputation({ playerId: ".." }), TypeError);
  await assert.rejects(client.newGame({ game: "lits", seed: 2 ** 60 }), RangeError);
  assert.throws(() => new Client("localhost:8080"), /http:\/\//);
  assert.throws(() => client.using({ token: "" }), /not empty/);
  assert.throws(() => client.using({ token: undefined }), /not empty/);
  assert.throws(() => client.using({ retries: Number.NaN }), /retries/);
  assert.throws(() => client.using({ timeoutMs: Infinity }), RangeError);

  const tableId = (await client.createTable({ game: "lits" })).table.id;
  const move = { notation: "I a1 b1 c1 d1" };
  const trial = await client.playMove({ tableId, move, validateOnly: true });
  // @ts-expect-error: a trial has no table
  assert.throws(() => trial.table.version);
});

test("pages are followed to the last", async () => {
  const { state } = await client.newGame({ game: "lits" });
  const moves = await all(client.iterLegalMoves({ state, pageSize: 500 }));
  assert.equal(new Set(moves.map((move) => move.notation)).size, 1292);
});

test("ids and labels stay text in a URL", async () => {
  const text = "a/b:c?d=&e#f %+席]";
  assert.equal((await client.getReputation({ playerId: text })).reputation.playerId, text);
  const labels = { [text]: text };
  const { table } = await client.createTable({ game: "lits", labels });
  assert.deepEqual(
    (await all(client.iterTables({ labels }))).map(({ id }) => id),
    [table.id],
  );
});

test("logging a client does not print its token", () => {
  assert.doesNotMatch(inspect(client.using({ token: "a-secret" })), /a-secret/);
});
