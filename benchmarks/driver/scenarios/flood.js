// A backend that asks for more than the server can do.

const { setTimeout: sleep } = require("node:timers/promises");
const { createTable } = require("../backend");
const { OK, tally } = require("../outcomes");
const grpc = require("../transports/grpc");

const TICK_MS = 2;

function creator(transport, server) {
  const { createLitsTable, dial } = require(`../transports/${transport}`);
  const client = dial(server);
  return { create: () => createLitsTable(client, server.key), close: () => client.close() };
}

/** Resolves to the tables created a second, when each caller waits for its last reply. */
async function capacity({ transport, server, callers, seconds }) {
  const { create, close } = creator(transport, server);
  const started = performance.now();
  let served = 0;
  async function keepCalling() {
    while (performance.now() - started < seconds * 1000) {
      const outcome = await create();
      if (outcome !== OK) throw new Error(`CreateTable failed below capacity: ${outcome}`);
      served++;
    }
  }
  await Promise.all(Array.from({ length: callers }, keepCalling));
  close();
  return (served * 1000) / (performance.now() - started);
}

/**
 * Offers calls at a fixed rate, and then waits for their replies. A call that falls due while
 * `outstanding` are unanswered is skipped. `served` counts only replies within the `seconds`.
 */
async function offer({ transport, server, rate, seconds, outstanding }) {
  const { create, close } = creator(transport, server);
  const started = performance.now();
  const elapsed = () => (performance.now() - started) / 1000;
  const calls = [];
  let [due, unanswered, served] = [0, 0, 0];
  async function call() {
    unanswered++;
    const outcome = await create();
    unanswered--;
    if (outcome === OK && elapsed() < seconds) served++;
    return outcome;
  }
  while (elapsed() < seconds) {
    for (const dueNow = elapsed() * rate; due < dueNow; due++) {
      if (unanswered < outstanding) calls.push(call());
    }
    await sleep(TICK_MS);
  }
  const outcomes = tally(await Promise.all(calls));
  close();
  return { sent: calls.length, served, outcomes };
}

/** Opens a watch for every seat of many tables at once, as after a rolling update. */
async function watch({ server, watches }) {
  const seats = [];
  while (seats.length < watches) seats.push(...(await createTable(server, { game: "lits" })));
  const client = grpc.dial(server);
  const open = (seat) =>
    new Promise((resolve) => grpc.watch(client, seat, () => resolve(OK)).then(resolve));
  const started = performance.now();
  const outcomes = tally(await Promise.all(seats.slice(0, watches).map(open)));
  const seconds = (performance.now() - started) / 1000;
  client.close();
  return { outcomes, seconds };
}

module.exports = { capacity, offer, watch };
