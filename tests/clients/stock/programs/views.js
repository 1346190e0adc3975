// Prints the type of each game's view, knowing only the descriptor set api.binpb. Takes a URL.

import { readFileSync } from "node:fs";
import { createFileRegistry, fromBinary, toJson } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";

const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, readFileSync("api.binpb")));
const transport = createGrpcTransport({ baseUrl: process.argv[2] });
const rules = createClient(registry.getService("rulekeeper.v1.RulesService"), transport);
const tables = createClient(registry.getService("rulekeeper.v1.TableService"), transport);
const json = (message) => toJson(registry.getMessage(message.$typeName), message, { registry });

for (const { id: game } of (await rules.listGames({})).games) {
  json(await rules.getGame({ game }));
  const { state, status } = await rules.newGame({ game });
  json(state);
  json(await rules.listLegalMoves({ state, seat: status.toMove[0], includeTyped: true, pageSize: 1 }));
  console.log(json((await tables.createTable({ game })).table).view["@type"]);
}
const refusal = await rules.getGame({ game: "chess" }).catch((error) => error);
console.log(refusal.findDetails(registry)[0].reason);
