// An ordinary player, who makes one LITS move after another on one connection, with seat tokens.

const { randomUUID } = require("node:crypto");
const { setTimeout: sleep } = require("node:timers/promises");
const { createTable } = require("../backend");
const { OK, tally } = require("../outcomes");

let stopping;
let playing;

/** Creates tables for at least `moves` moves, and then plays in the background. */
async function start({ transport, server, games, moves, pauseMs }) {
  const { dial, playMove } = require(`../transports/${transport}`);
  const tables = [];
  for (let planned = 0; planned < moves; planned += tables.at(-1).moves.length) {
    const game = games[tables.length % games.length];
    const seats = await createTable(server, { game: "lits", options: { layout: game.layout } });
    tables.push({ ...game, seats });
  }
  const client = dial(server);
  stopping = false;
  playing = play(tables, (seat, request) => playMove(client, seat, request), pauseMs);
  playing.finally(() => client.close());
}

async function play(tables, playMove, pauseMs) {
  const [outcomes, latencies] = [[], []];
  for (const { moves, seats } of tables) {
    for (const [number, notation] of moves.entries()) {
      if (stopping) break;
      const request = { move: { notation }, requestId: randomUUID() };
      const started = performance.now();
      const outcome = await playMove(seats[number % 2], request);
      outcomes.push(outcome);
      if (outcome === OK) latencies.push(performance.now() - started);
      await sleep(pauseMs);
      if (outcome !== OK) break; // the rest of this script would be out of turn
    }
  }
  return { outcomes: tally(outcomes), latencies };
}

/** Resolves to the count of each outcome, and the milliseconds of each move that landed. */
function stop() {
  stopping = true;
  return playing;
}

module.exports = { start, stop };
