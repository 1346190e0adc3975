// Returns what Connect makes of each unusual exchange, over whichever transport it is given.

import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { ErrorInfoSchema, LocalizedMessageSchema } from "./gen/google/rpc/error_details_pb.js";
import { RulesService } from "./gen/rulekeeper/v1/rules_pb.js";
import { TableService } from "./gen/rulekeeper/v1/tables_pb.js";

export async function edges(transport, key) {
  const rules = createClient(RulesService, transport);
  const tables = createClient(TableService, transport);
  const headers = { authorization: `Bearer ${key}`, "accept-language": "ja" };
  const tableId = (await tables.createTable({ game: "lits" }, { headers })).table.id;
  const watch = (options) => tables.watchTable({ tableId }, { headers, ...options });
  const play = (notation) => tables.playMove({ tableId, move: { notation } }, { headers });

  const cases = {
    "no credential": () => rules.listGames({}),
    "refused watch": () => drain(tables.watchTable({ tableId: "none" }, { headers })),
    "too large": () => rules.getGame({ game: "x".repeat(2 << 20) }, { headers }),
    deadline: () => drain(watch({ timeoutMs: 200 })),
    "text in an error": async () => {
      const error = await play("語 100%").catch((error) => error);
      const [localized] = error.findDetails(LocalizedMessageSchema);
      return [error.rawMessage, localized.message].map((text) => text.slice(0, 9));
    },
    "request id": async () => {
      const call = rules.getGame({}, { headers: { ...headers, "x-request-id": "mine" } });
      return (await call.catch((error) => error)).metadata.get("x-request-id");
    },
    "empty reply": async () => (await tables.erasePlayer({ playerId: "x" }, { headers })).$typeName,
    // More than a browser has connections, so each must be let go.
    "cancelled watches": async () => {
      for (let count = 0; count < 20; count++) {
        const stop = new AbortController();
        await watch({ signal: stop.signal })[Symbol.asyncIterator]().next();
        stop.abort();
      }
      return (await play("L a1 b1 c1 a2")).table.version;
    },
    "revoked watch": async () => {
      const { token } = await tables.issuePlayerToken({ playerId: "eve" }, { headers });
      const feed = tables.watchChanges({}, { headers: { authorization: `Bearer ${token}` } });
      let isRevoked = false;
      for await (const _ of feed) {
        if (!isRevoked) await tables.revokePlayerTokens({ playerId: "eve" }, { headers });
        isRevoked = true;
      }
    },
  };

  const outcomes = {};
  for (const [name, attempt] of Object.entries(cases)) outcomes[name] = await attempt().catch(why);
  return outcomes;
}

async function drain(stream) {
  for await (const _ of stream);
}

function why(thrown) {
  const error = ConnectError.from(thrown);
  const reasons = error.findDetails(ErrorInfoSchema).map((info) => info.reason);
  return [Code[error.code], ...reasons].join(" ");
}
