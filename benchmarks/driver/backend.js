// What a backend does for its players, with its API key.

const { HttpClient } = require("./http");

async function callOnce(server, path, body) {
  const backend = new HttpClient(server.http, server.key);
  const reply = await backend.call(path, body);
  backend.close();
  return reply;
}

/** Resolves to a {tableId, etag, token} for each seat. */
async function createTable(server, request) {
  const { table, seatTokens } = await callOnce(server, "/v1/tables", request);
  return seatTokens.map(({ token }) => ({ tableId: table.id, etag: table.etag, token }));
}

const getTable = async (server, tableId) => (await callOnce(server, `/v1/tables/${tableId}`)).table;

module.exports = { createTable, getTable };
