// A Rulekeeper player who moves by REST, and watches an event stream.

const { HttpClient } = require("../http");
const { bareFailure, outcomeOf } = require("../outcomes");

const END_OF_EVENT = "\n\n";
const DATA = "\ndata: ";

/** Calls back with the unparsed data of each server-sent event. */
function readEvents(response, onData) {
  let rest = Buffer.alloc(0);
  response.on("data", (chunk) => {
    rest = rest.length ? Buffer.concat([rest, chunk]) : chunk;
    for (let end = rest.indexOf(END_OF_EVENT); end >= 0; end = rest.indexOf(END_OF_EVENT)) {
      const event = rest.subarray(0, end);
      rest = rest.subarray(end + END_OF_EVENT.length);
      const start = event.indexOf(DATA);
      if (start >= 0) onData(event.subarray(start + DATA.length));
    }
  });
}

const dial = (server) => new HttpClient(server.http);

const post = (client, path, options) =>
  client.send(path, options).then(outcomeOf, (error) => bareFailure(error.code));

const createLitsTable = (client, token) =>
  post(client, "/v1/tables", { token, body: { game: "lits" } });

const playMove = (client, { tableId, token }, body) =>
  post(client, `/v1/tables/${tableId}:playMove`, { token, body });

async function connect(server, seat, onMessage) {
  const { tableId, token, coalesce = false } = seat;
  const client = dial(server);
  const stream = await client.open(`/v1/tables/${tableId}:watch?coalesce=${coalesce}`, { token });
  if (stream.statusCode !== 200) throw new Error(`A watch was answered ${stream.statusCode}.`);
  readEvents(stream, onMessage);
  // A browser has the connection for its moves open already, from loading the table.
  await client.send(`/v1/tables/${tableId}`, { token });
  return {
    play: (request) => playMove(client, seat, request),
    close() {
      stream.destroy();
      client.close();
    },
  };
}

const updatesIn = (message) => [JSON.parse(message)];

module.exports = { connect, createLitsTable, dial, playMove, readEvents, updatesIn };
