// A LITS table on boardgame.io, with a socket for each player, as its own client has.

const { once } = require("node:events");
const { io } = require("socket.io-client");
const { HttpClient } = require("../http");

async function openTable(server, layout) {
  const lobby = new HttpClient(server.http);
  const setupData = { layout };
  const { matchID } = await lobby.call("/games/lits/create", { numPlayers: 2, setupData });
  const players = [];
  for (const playerID of ["0", "1"]) {
    const joining = { playerID, playerName: playerID };
    const { playerCredentials } = await lobby.call(`/games/lits/${matchID}/join`, joining);
    const socket = io(`${server.http}/lits`, { transports: ["websocket"], forceNew: true });
    socket.emit("sync", matchID, playerID, playerCredentials, 2);
    await once(socket, "sync");
    players.push({ playerID, credentials: playerCredentials, socket });
  }
  lobby.close();

  let state;
  return {
    async play(number, notation) {
      const { playerID, credentials, socket } = players[number % 2];
      const payload = { type: "play", args: [notation], playerID, credentials };
      socket.emit("update", { type: "MAKE_MOVE", payload }, number, matchID, playerID);
      [[, state]] = await Promise.all(players.map((player) => once(player.socket, "update")));
    },
    winner: () => Number(state.ctx.gameover?.winner) + 1,
    close() {
      for (const { socket } of players) socket.close();
    },
  };
}

module.exports = { openTable };
