// A Rulekeeper player who calls PlayMove and WatchTable by gRPC.

const { GrpcClient } = require("../grpc");
const { boolField, bytesField } = require("../protobuf");

const NEW_LITS_TABLE = bytesField(1, "lits");

const dial = (server) => new GrpcClient(server.grpc);

const createLitsTable = (client, token) => client.call("CreateTable", token, NEW_LITS_TABLE);

function playMove(client, { tableId, token }, { move, requestId, etag = "" }) {
  const request = Buffer.concat([
    bytesField(1, tableId),
    bytesField(2, bytesField(2, move.notation)),
    bytesField(4, requestId),
    bytesField(6, etag),
  ]);
  return client.call("PlayMove", token, request);
}

/** Resolves to the stream's outcome when it ends. */
function watch(client, { tableId, token, coalesce }, onMessage) {
  const request = Buffer.concat([bytesField(1, tableId), boolField(5, coalesce)]);
  return client.call("WatchTable", token, request, onMessage);
}

function connect(server, seat, onMessage) {
  const client = dial(server);
  watch(client, seat, onMessage);
  return { play: (request) => playMove(client, seat, request), close: () => client.close() };
}

module.exports = { connect, createLitsTable, dial, playMove, watch };
