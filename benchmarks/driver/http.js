// HTTP by node:http, because fetch costs the client more than a call costs the server.

const http = require("node:http");

/** One caller, with keep-alive connections of its own. */
class HttpClient {
  constructor(url, token) {
    const { hostname, port } = new URL(url);
    const agent = new http.Agent({ keepAlive: true, maxFreeSockets: Infinity });
    this.target = { hostname, port, agent };
    this.token = token;
  }

  /** Resolves to the response once its headers have come. With a body, the request is a POST. */
  open(path, { body, headers, token = this.token } = {}) {
    const options = {
      ...this.target,
      path,
      method: body ? "POST" : "GET",
      headers: {
        ...headers,
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body && { "content-type": "application/json" }),
      },
    };
    return new Promise((resolve, reject) => {
      http.request(options, resolve).on("error", reject).end(body && JSON.stringify(body));
    });
  }

  /** Resolves to the status and the unparsed body. */
  async send(path, options) {
    const response = await this.open(path, options);
    const chunks = [];
    await new Promise((resolve, reject) => {
      response.on("data", (chunk) => chunks.push(chunk)).on("end", resolve).on("error", reject);
    });
    return { status: response.statusCode, data: Buffer.concat(chunks) };
  }

  /** Resolves to the parsed reply of a call that must succeed. */
  async call(path, body) {
    const { status, data } = await this.send(path, { body });
    if (status !== 200) throw new Error(`${path} answered ${status}: ${data}`);
    return JSON.parse(data);
  }

  close() {
    this.target.agent.destroy();
  }
}

module.exports = { HttpClient };
