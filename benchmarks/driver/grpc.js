// gRPC by node:http2. A full client could not offer ten times what the server can serve.

const http2 = require("node:http2");
const { OK, bareFailure } = require("./outcomes");

const PREFIX_BYTES = 5;
const SESSION_MEGABYTES = 1000;
const STATUS_NAMES = { 1: "CANCELLED", 8: "RESOURCE_EXHAUSTED", 13: "INTERNAL", 14: "UNAVAILABLE" };
// The reason is the first field of the status's ErrorInfo.
const REASON = /google\.rpc\.ErrorInfo.*?([A-Z][A-Z_]{3,})/s;

function outcomeOf(trailers, stream) {
  const status = trailers["grpc-status"];
  if (status === "0") return OK;
  if (status === undefined) return bareFailure(`reset ${stream.rstCode}`);
  const details = Buffer.from(trailers["grpc-status-details-bin"] ?? "", "base64");
  return REASON.exec(details.toString("latin1"))?.[1] ?? bareFailure(STATUS_NAMES[status] ?? status);
}

function readMessages(stream, onMessage) {
  let rest = Buffer.alloc(0);
  stream.on("data", (chunk) => {
    rest = rest.length ? Buffer.concat([rest, chunk]) : chunk;
    while (rest.length >= PREFIX_BYTES) {
      const end = PREFIX_BYTES + rest.readUInt32BE(1);
      if (rest.length < end) return;
      onMessage(rest.subarray(PREFIX_BYTES, end));
      rest = rest.subarray(end);
    }
  });
}

/** One connection to TableService, which is made again if the server drops it. */
class GrpcClient {
  constructor(address) {
    this.url = `http://${address}`;
  }

  /** Resolves to the call's outcome when it ends. Without `onMessage`, replies are discarded. */
  call(method, token, message, onMessage) {
    const stream = this.#session().request({
      ":method": "POST",
      ":path": `/rulekeeper.v1.TableService/${method}`,
      "content-type": "application/grpc",
      te: "trailers",
      authorization: `Bearer ${token}`,
    });
    const prefix = Buffer.alloc(PREFIX_BYTES);
    prefix.writeUInt32BE(message.length, 1);
    stream.end(Buffer.concat([prefix, message]));
    if (onMessage) readMessages(stream, onMessage);
    else stream.resume();

    // A refusal may have its status in the headers, and no trailers.
    let trailers = {};
    const keep = (headers) => {
      trailers = headers;
    };
    // An error closes the stream, and so is reported as an outcome.
    stream.on("response", keep).on("trailers", keep).on("error", () => {});
    return new Promise((resolve) => stream.on("close", () => resolve(outcomeOf(trailers, stream))));
  }

  close() {
    this.session?.destroy();
  }

  #session() {
    if (!this.session || this.session.closed || this.session.destroyed) {
      this.session = http2.connect(this.url, { maxSessionMemory: SESSION_MEGABYTES });
      this.session.on("error", () => {}); // each of its calls reports it
    }
    return this.session;
  }
}

module.exports = { GrpcClient };
