// Plays scripted LITS games. Each move waits until both players have its update.

const boardgameIo = require("../tables/boardgame-io");
const rulekeeper = require("../tables/rulekeeper");
const rest = require("../transports/rest");
const websocket = require("../transports/websocket");

const OPENERS = {
  "boardgame.io": boardgameIo.openTable,
  rest: (server, layout) => rulekeeper.openTable(rest, server, layout),
  websocket: (server, layout) => rulekeeper.openTable(websocket, server, layout),
};

const seated = [];

async function seat({ transport, server, games }) {
  for (const game of games) {
    seated.push({ ...game, table: await OPENERS[transport](server, game.layout) });
  }
}

/** Resolves to each move's milliseconds. */
async function play({ atOnce }) {
  const latencies = [];
  const waiting = seated.values();
  async function playOn() {
    for (const { table, moves, winner } of waiting) {
      for (const [number, notation] of moves.entries()) {
        const started = performance.now();
        await table.play(number, notation);
        latencies.push(performance.now() - started);
      }
      if (table.winner() !== winner) throw new Error("The referees disagree.");
    }
  }
  await Promise.all(Array.from({ length: atOnce }, playOn));
  return latencies;
}

function leave() {
  for (const { table } of seated.splice(0)) table.close();
}

module.exports = { seat, play, leave };
