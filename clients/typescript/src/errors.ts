/** In the order of their numbers. */
const CODES = [
  "OK",
  "CANCELLED",
  "UNKNOWN",
  "INVALID_ARGUMENT",
  "DEADLINE_EXCEEDED",
  "NOT_FOUND",
  "ALREADY_EXISTS",
  "PERMISSION_DENIED",
  "RESOURCE_EXHAUSTED",
  "FAILED_PRECONDITION",
  "ABORTED",
  "OUT_OF_RANGE",
  "UNIMPLEMENTED",
  "INTERNAL",
  "UNAVAILABLE",
  "DATA_LOSS",
  "UNAUTHENTICATED",
] as const;

/** The name of a gRPC status code. */
export type Code = (typeof CODES)[number];

const FAULTS: readonly Code[] = ["INTERNAL", "UNKNOWN", "DATA_LOSS"];
const NO_ANSWER: readonly Code[] = ["UNAVAILABLE", "DEADLINE_EXCEEDED"];
const GATEWAY_FAILURES = [408, 429, 502, 503, 504];

interface Detail {
  "@type": string;
  reason?: string;
  domain?: string;
  metadata?: Record<string, string>;
  message?: string;
  retryDelay?: string;
}

/** An error inside a reply, as in a batch. {@link errorFrom} reads it. */
export interface RpcStatus {
  code: number;
  message: string;
  details: Detail[];
}

/** Any failed call. If it is of neither subclass, the server or a proxy has a fault. */
export class RulekeeperError extends Error {
  override name = "RulekeeperError";
  readonly code: Code;
  /** A stable name for the cause. Empty if the failure did not come from Rulekeeper. */
  readonly reason: string;
  /** Whose reason it is, such as "lits.rulekeeper". */
  readonly domain: string;
  /** The particulars, such as the offending `cells`. */
  readonly params: Record<string, string>;
  /** The explanation in the client's language. `message` is in English. */
  readonly text: string;
  /** How long the server, or a proxy, asks to be left before another try. 0 if it does not say. */
  retryDelayMs: number;
  /** The reply's x-request-id, which finds the call in the server's log. A socket has none. */
  logId = "";
  /** The change's request id. Sending the change again with it cannot repeat the change. */
  requestId = "";

  constructor(code: Code, message: string, details: Detail[] = [], options?: ErrorOptions) {
    super(message, options);
    const find = (type: string) => details.find((each) => each["@type"].endsWith(`/${type}`));
    const info = find("google.rpc.ErrorInfo");
    this.code = code;
    this.reason = info?.reason ?? "";
    this.domain = info?.domain ?? "";
    this.params = info?.metadata ?? {};
    this.text = find("google.rpc.LocalizedMessage")?.message ?? message;
    this.retryDelayMs = millisecondsIn(find("google.rpc.RetryInfo")?.retryDelay);
  }
}

/** The server said no, and changed nothing. */
export class RefusedError extends RulekeeperError {
  override name = "RefusedError";
}

/** No answer came in time. A change may or may not have been made. */
export class UnavailableError extends RulekeeperError {
  override name = "UnavailableError";
}

/** The error that a call by itself would have thrown. */
export function errorFrom(status: RpcStatus): RulekeeperError {
  const code = CODES[status.code] ?? "UNKNOWN";
  if (NO_ANSWER.includes(code)) return new UnavailableError(code, status.message, status.details);
  const kind = FAULTS.includes(code) ? RulekeeperError : RefusedError;
  return new kind(code, status.message, status.details);
}

export function noAnswer(): UnavailableError {
  return new UnavailableError("DEADLINE_EXCEEDED", "No answer in time");
}

/** Calls that fail together need an error each, since each writes its own request id there. */
export function copyOf(error: RulekeeperError): RulekeeperError {
  const kind = error.constructor as typeof RulekeeperError;
  const options = "cause" in error ? { cause: error.cause } : undefined;
  return Object.assign(new kind(error.code, error.message, [], options), error);
}

/** Reads an error's body, which a proxy may have written in place of the server. */
export function errorIn(body: string, response: Response): RulekeeperError {
  const error = ourError(body) ?? foreignError(response);
  error.logId = response.headers.get("x-request-id") ?? "";
  error.retryDelayMs ||= millisecondsIn(response.headers.get("retry-after"));
  return error;
}

/** Reads a Duration, such as "1.5s", or a Retry-After that is a number of seconds. */
function millisecondsIn(seconds?: string | null): number {
  return Math.round(Number(/^(\d+(\.\d+)?)s?$/.exec(seconds ?? "")?.[1] ?? 0) * 1000);
}

function ourError(body: string): RulekeeperError | undefined {
  try {
    const { status, message, details } = JSON.parse(body).error;
    const code = CODES.indexOf(status);
    return code < 0 ? undefined : errorFrom({ code, message, details });
  } catch {
    return undefined;
  }
}

function foreignError({ status, url }: Response): RulekeeperError {
  const message = `${url} answered HTTP ${status}, and not as Rulekeeper does`;
  return GATEWAY_FAILURES.includes(status)
    ? new UnavailableError("UNAVAILABLE", message)
    : new RulekeeperError("UNKNOWN", message);
}
