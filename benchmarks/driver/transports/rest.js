// A Rulekeeper player who moves by REST, and watches an event stream.

const { HttpClient } = require("../http");
const { outcomeOf } = require("../outcomes");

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

async function connect(server, { tableId, token, coalesce = false }, onMessage) {
  const client = new HttpClient(server.http, token);
  const path = `/v1/tables/${tableId}`;
  const stream = await client.open(`${path}:watch?coalesce=${coalesce}`);
  if (stream.statusCode !== 200) throw new Error(`A watch was answered ${stream.statusCode}.`);
  readEvents(stream, onMessage);
  // A browser has the connection for its moves open already, from loading the table.
  await client.send(path);
  return {
    play: async (body) => outcomeOf(await client.send(`${path}:playMove`, { body })),
    close() {
      stream.destroy();
      client.close();
    },
  };
}

const updatesIn = (message) => [JSON.parse(message)];

module.exports = { connect, readEvents, updatesIn };
