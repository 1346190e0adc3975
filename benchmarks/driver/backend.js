// What a backend does for its players, with its API key.

const { HttpClient } = require("./http");

/** Resolves to a {tableId, token} for each seat. */
async function createTable(server, request) {
  const backend = new HttpClient(server.http, server.key);
  const { table, seatTokens } = await backend.call("/v1/tables", request);
  backend.close();
  return seatTokens.map(({ token }) => ({ tableId: table.id, token }));
}

module.exports = { createTable };
