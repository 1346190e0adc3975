// Watches a game with Google's gRPC-Web client, which sends and reads base64 by XMLHttpRequest.

import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { base64Decode } from "@bufbuild/protobuf/wire";
import { anyUnpack } from "@bufbuild/protobuf/wkt";
import { GrpcWebClientBase, MethodDescriptor } from "grpc-web";
import { ErrorInfoSchema } from "./gen/google/rpc/error_details_pb.js";
import { StatusSchema } from "./gen/google/rpc/status_pb.js";
import { EndReason, TableService } from "./gen/rulekeeper/v1/tables_pb.js";

export async function run({ baseUrl }, key) {
  const client = new GrpcWebClientBase({ format: "text" });

  // What protoc-gen-grpc-web would write for a method.
  function argumentsFor({ name, input, output, methodKind }, fields) {
    const path = `/${TableService.typeName}/${name}`;
    const encode = (request) => toBinary(input, create(input, request));
    const decode = (bytes) => fromBinary(output, bytes);
    const method = new MethodDescriptor(path, methodKind, Object, Object, encode, decode);
    return [baseUrl + path, fields, { authorization: `Bearer ${key}` }, method];
  }
  const call = (method, fields) =>
    new Promise((resolve, reject) => {
      const settle = (error, reply) => (error ? reject(error) : resolve(reply));
      client.rpcCall(...argumentsFor(method, fields), settle);
    });
  const { createTable, listTableMoves, playMove, watchTable } = TableService.method;

  const seats = [{ playerId: "ann" }, { bot: "random" }];
  const tableId = (await call(createTable, { game: "lits", seats })).table.id;
  const refusal = await call(playMove, { tableId, move: { notation: "a1 b1 a2 b2" } }).catch((e) => e);
  const status = fromBinary(StatusSchema, base64Decode(refusal.metadata["grpc-status-details-bin"]));

  // Each move waits for an update, so the game ends only if updates arrive as they are sent.
  const last = await new Promise((resolve, reject) => {
    const stream = client.serverStreaming(...argumentsFor(watchTable, { tableId }));
    let table;
    stream.on("data", (update) => {
      table = update.table;
      if (!table.status.toMove.includes(1)) return;
      call(listTableMoves, { tableId, seat: 1, pageSize: 1 })
        .then(({ moves }) => call(playMove, { tableId, move: moves[0] }))
        .catch(reject);
    });
    stream.on("error", reject).on("end", () => resolve(table));
  });
  return [anyUnpack(status.details[0], ErrorInfoSchema).reason, EndReason[last.endReason]];
}
