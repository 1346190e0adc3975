// Callers who read a table by REST, each on a connection of its own.

const { setTimeout: sleep } = require("node:timers/promises");
const { HttpClient } = require("../http");
const { outcomeOf, tally } = require("../outcomes");
const { readEvents } = require("../transports/rest");

/** Runs some work for every token at once, and resolves to the results. */
function asEach(server, tokens, work) {
  return Promise.all(
    tokens.map(async (token, index) => {
      const client = new HttpClient(server.http, token);
      const result = await work(client, index / tokens.length);
      client.close();
      return result;
    }),
  );
}

/**
 * Each caller cycles through the requests, and ignores retry delays. Callers are spread evenly
 * over the cycle and over the interval. Resolves to the count of each status and reason.
 */
async function poll({ server, tokens, requests, intervalMs, seconds }) {
  const end = performance.now() + seconds * 1000;
  const outcomes = [];
  const polling = asEach(server, tokens, async (client, offset) => {
    await sleep(offset * intervalMs);
    for (let next = Math.floor(offset * requests.length); performance.now() < end; next++) {
      const { path, headers } = requests[next % requests.length];
      const due = intervalMs && sleep(Math.min(intervalMs, end - performance.now()) + 1);
      const reply = await client.send(path, { headers });
      outcomes.push(`${reply.status} ${outcomeOf(reply)}`);
      await due;
    }
  });
  await Promise.all([polling, sleep(seconds * 1000)]); // with no callers, it only waits
  return tally(outcomes);
}

/** Each caller watches the table from its first version. Resolves to the bytes that each got. */
function openByReplay({ server, tokens, tableId, versions }) {
  return asEach(server, tokens, async (client) => {
    const stream = await client.open(`/v1/tables/${tableId}:watch?afterVersion=0`);
    let [updates, bytes] = [0, 0];
    return new Promise((resolve, reject) => {
      stream.on("close", () => reject(new Error(`A replay ended after ${updates} updates.`)));
      readEvents(stream, (data) => {
        bytes += data.length;
        if (++updates === versions) resolve(bytes);
      });
    });
  });
}

/** Each caller gets the table and one page of its events. Resolves to the bytes that each got. */
function openByEvents({ server, tokens, tableId, versions }) {
  return asEach(server, tokens, async (client) => {
    const table = await client.call(`/v1/tables/${tableId}`);
    const log = await client.call(`/v1/tables/${tableId}/events`);
    if (log.versions.length !== versions) throw new Error("The log lacks some versions.");
    return Buffer.byteLength(JSON.stringify(table) + JSON.stringify(log));
  });
}

module.exports = { poll, openByReplay, openByEvents };
