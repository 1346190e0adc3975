// Real servers, started with the command that RULEKEEPER names.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { type AddressInfo, type Socket, connect, createServer } from "node:net";
import { createInterface } from "node:readline";

const FORBIDDEN = "HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n";

export class Server {
  url = "";
  kill = async () => {};
  readonly #folder = mkdtempSync("server-");

  /** Starting again keeps the port and the tables. */
  async start(...flags: string[]): Promise<this> {
    const port = this.url ? new URL(this.url).port : "0";
    const command = ["serve", "--grpc-port=0", `--http-port=${port}`, ...flags];
    const child = spawn(process.env.RULEKEEPER ?? "rulekeeper", command, { cwd: this.#folder });
    process.once("exit", () => child.kill("SIGKILL"));
    const exited = once(child, "exit");
    this.kill = async () => {
      child.kill("SIGKILL");
      await exited;
    };
    this.url = await new Promise((resolve, reject) => {
      for (const input of [child.stdout, child.stderr]) {
        createInterface({ input }).on("line", (line) => {
          if (line.includes('"serving"')) resolve(JSON.parse(line).http);
        });
      }
      exited.then(() => reject(new Error("the server did not start")), reject);
    });
    return this;
  }
}

/**
 * A TCP relay whose open connections can fall silent, as they do when a cable is pulled. Like some
 * proxies, it can refuse a WebSocket's handshake or leave it unanswered.
 */
export async function relayTo(target: string, upgrades: "pass" | "refuse" | "hang" = "pass") {
  const pairs: [Socket, Socket][] = [];
  const listener = createServer((client) => {
    const server = connect(Number(new URL(target).port), "127.0.0.1");
    for (const socket of [client, server]) socket.on("error", () => {});
    client.on("end", () => server.end());
    client.on("data", (chunk) => {
      const isUpgrade = chunk.includes("GET /v1/tables:play ");
      if (isUpgrade) relay.handshakes++;
      if (!isUpgrade || upgrades === "pass") server.write(chunk);
      else if (upgrades === "refuse") client.end(FORBIDDEN);
    });
    server.pipe(client);
    pairs.push([client, server]);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const relay = {
    url: `http://127.0.0.1:${(listener.address() as AddressInfo).port}`,
    handshakes: 0,
    goSilent() {
      for (const [client, server] of pairs) server.unpipe(client).resume();
    },
    cut() {
      for (const socket of pairs.flat()) socket.destroy();
    },
    close() {
      relay.cut();
      listener.close();
    },
  };
  return relay;
}

export async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}
