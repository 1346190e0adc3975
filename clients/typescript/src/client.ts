import { Methods } from "./generated/methods.js";
import type { ClientOptions } from "./requests.js";

/** A client for one server: `new Client("http://localhost:8080", { token })`. */
export class Client extends Methods {
  /**
   * A client for the same server with some options changed, such as a seat's token. An undefined
   * token is an error, so that a player's missing one never passes for a keyless server's backend.
   */
  using(options: ClientOptions): Client {
    const token = "token" in options ? (options.token ?? "") : this.options.token;
    return new Client(this.url, { ...this.options, ...options, token });
  }
}
