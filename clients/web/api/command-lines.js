// Writes a call as a POSIX shell command. A variable stands in for the token.

function quoted(text) {
  return `'${String(text).replaceAll("'", `'\\''`)}'`;
}

function headers({ authorized, language }) {
  const credential = authorized ? ['-H "authorization: Bearer $TOKEN"'] : [];
  return [...credential, `-H ${quoted(`accept-language: ${language}`)}`];
}

export function curlLine(prepared) {
  const verb = prepared.verb === "PUT" ? ["-X PUT"] : [];
  const body = prepared.body ? [`-d ${quoted(prepared.body)}`] : [];
  return ["curl -sN", ...verb, quoted(prepared.url), ...headers(prepared), ...body].join(" ");
}

export function grpcurlLine(prepared) {
  return [
    prepared.url.protocol === "https:" ? "grpcurl" : "grpcurl -plaintext",
    ...headers(prepared),
    `-d ${quoted(JSON.stringify(prepared.request))}`,
    `"\${GRPC:-${prepared.url.hostname}:50051}"`,
    `rulekeeper.v1.${prepared.service}/${prepared.name}`,
  ].join(" ");
}
