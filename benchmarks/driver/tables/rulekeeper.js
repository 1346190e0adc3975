// A LITS table on Rulekeeper, whose players each connect with their seat's token.

const { randomUUID } = require("node:crypto");
const { EventEmitter, once } = require("node:events");
const { createTable } = require("../backend");
const { OK } = require("../outcomes");

async function seatPlayer(transport, server, seat) {
  const updates = new EventEmitter();
  const nextTable = async () => (await once(updates, "table"))[0];
  const snapshot = nextTable();
  const connection = await transport.connect(server, seat, (message) => {
    for (const update of transport.updatesIn(message)) updates.emit("table", update.table);
  });
  return { ...connection, nextTable, snapshot: await snapshot };
}

async function openTable(transport, server, layout) {
  const seats = await createTable(server, { game: "lits", options: { layout } });
  const players = await Promise.all(seats.map((seat) => seatPlayer(transport, server, seat)));

  let table = players[0].snapshot;
  return {
    async play(number, notation) {
      const updated = Promise.all(players.map((player) => player.nextTable()));
      const request = { move: { notation }, etag: table.etag, requestId: randomUUID() };
      const outcome = await players[number % 2].play(request);
      if (outcome !== OK) throw new Error(`Rulekeeper refused a move: ${outcome}`);
      [table] = await updated;
    },
    winner: () => table.status.winners[0],
    close() {
      for (const player of players) player.close();
    },
  };
}

module.exports = { openTable };
