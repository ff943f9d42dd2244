import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";

/** Unlike `fetch`, it can send any Host. An upgrade that succeeds has the status 101. */
export async function send(url, { method = "GET", headers = {}, body = "" } = {}) {
  const outgoing = request(url, { method, headers, agent: false }).end(body);
  const [response, socket] = await Promise.race([once(outgoing, "response"), once(outgoing, "upgrade")]);
  socket?.destroy();
  return { status: response.statusCode, headers: response.headers, body: socket ? "" : await text(response) };
}

/** Headers with which a page of another site would reach a server at `host`. */
export const foreignHeaders = (host) => [
  { host: "elsewhere.example" },
  { host: "localhost.elsewhere.example" },
  { host: "elsewhere.example", origin: "http://elsewhere.example" },
  { origin: "http://elsewhere.example" },
  { origin: `http://${host.split(":")[0]}:1` },
  { origin: "null" },
];
