import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream";
import { promisify } from "node:util";
import * as current from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { inProject, programPath, scratchFolder } from "../../../../tests/support/hub.ts";
import { ended } from "../../../../tests/support/processes.ts";
import { WATCHED } from "../inspector/watched.ts";
import { foreignHeaders, send } from "./requests.ts";

/** Its stdin is at its end from the start, which must not matter. */
async function startServer(home, args = []) {
  const env = { PATH: process.env.PATH, LANG: "C.UTF-8", HOME: home, TMPDIR: home };
  const child = spawn(process.execPath, [programPath(), "--http", "0", ...args], {
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exit = once(child, "exit");
  const [line] = await once(createInterface(child.stderr), "line");
  const [, url, tokenFile] = /MCP is at (\S+) with the bearer token in (.+)/.exec(line) ?? expect.fail(line);
  const token = readFileSync(tokenFile, "utf8").trim();
  const stop = () => child.kill() && exit;
  return { url, token, tokenFile, line, stop, authorization: `Bearer ${token}` };
}

const home = mkdtempSync(join(tmpdir(), "qt-test-"));
let server: Awaited<ReturnType<typeof startServer>>;
beforeAll(async () => {
  server = await startServer(home);
});
afterAll(async () => {
  await server?.stop();
  rmSync(home, { recursive: true, force: true });
});

async function connect({ url, authorization }) {
  const client = new Client({ name: "test", version: "1" });
  const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { authorization } } });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, args = {}) =>
    JSON.parse((await client.callTool({ name, arguments: args })).content[0].text);
  return { call, transport };
}

const INITIALIZE = {
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } },
};

function post(message, headers = {}, to = server) {
  return send(to.url, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      authorization: to.authorization,
      ...headers,
    },
    body: typeof message === "string" ? message : JSON.stringify({ jsonrpc: "2.0", id: 1, ...message }),
  });
}

const openSession = async (to = server) => ({
  "mcp-session-id": (await post(INITIALIZE, {}, to)).headers["mcp-session-id"],
});
const ping = async (session, to = server) => (await post({ method: "ping" }, session, to)).status;

test("several clients share the applications, each hears the news, and all ends with the hub", async () => {
  const own = await startServer(scratchFolder());
  onTestFinished(own.stop);
  const [one, other] = [await connect(own), await connect(own)];
  const { app, pid } = await one.call("hub_launch", WATCHED);
  const waiting = one.call("qt_wait_for", { locator: { role: "textbox", text: "hello" }, timeout_ms: 50_000 });
  await other.call("qt_set_text", { app, locator: { label: "User" }, text: "hello" });
  expect(await waiting).not.toHaveProperty("error");

  const exception = expect.arrayContaining([expect.objectContaining({ type: "exception" })]);
  expect((await one.call("qt_click", { locator: { text: "Complain" } })).events).toEqual(exception);
  expect((await other.call("hub_status")).events).toEqual(exception);

  await one.transport.terminateSession();
  expect((await other.call("hub_status")).apps).toMatchObject([{ app, state: "running" }]);
  expect(await own.stop()).toEqual([0, null]);
  await ended(pid);
});

test("a client of revision 2026-07-28 shares the applications with an older one, and hears the news once", async () => {
  const own = await startServer(scratchFolder());
  onTestFinished(own.stop);
  const client = new current.Client(
    { name: "test", version: "1" },
    { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  const requestInit = { headers: { authorization: own.authorization } };
  await client.connect(new current.StreamableHTTPClientTransport(new URL(own.url), { requestInit }));
  onTestFinished(() => client.close());
  const status = async () => JSON.parse((await client.callTool({ name: "hub_status" })).content[0].text);
  const older = await connect(own);
  const { app } = await older.call("hub_launch", WATCHED);
  await older.call("qt_click", { locator: { text: "Complain" } });
  const exception = expect.arrayContaining([expect.objectContaining({ type: "exception" })]);
  expect(await status()).toMatchObject({ apps: [{ app }], events: exception });
  expect((await status()).events ?? []).not.toEqual(exception);
});

test.each(["server-initialize", "ping", "tools-list", "server-sse-multiple-streams", "dns-rebinding-protection"])(
  "passes the conformance scenario %s",
  async (scenario) => {
    // The suite cannot send a token. This adds it, and passes Host and Origin on as they came.
    const proxy = createServer((incoming, outgoing) => {
      const headers = { ...incoming.headers, authorization: server.authorization };
      const onward = request(server.url, { method: incoming.method, headers }, (answer) => {
        outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
        pipeline(answer, outgoing, () => undefined);
      });
      pipeline(incoming, onward, () => undefined);
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => proxy.close().closeAllConnections());
    const args = ["server", "--url", `http://127.0.0.1:${proxy.address().port}/mcp`, "--scenario", scenario];
    const { stdout } = await promisify(execFile)(inProject("node_modules/.bin/conformance"), args, {
      cwd: scratchFolder(),
    });
    expect(stdout).toMatch(/Passed: ([1-9])\/\1, 0 failed, 0 warnings/);
  },
);

test("a foreign Origin or Host is refused even with the token, and so is a missing or wrong token", async () => {
  const { host, port } = new URL(server.url);
  for (const headers of foreignHeaders(host))
    expect(await post(INITIALIZE, headers), JSON.stringify(headers)).toMatchObject({ status: 403 });
  for (const authorization of ["", "Bearer", `${server.authorization}x`, server.token]) {
    expect(await post(INITIALIZE, { authorization })).toMatchObject({
      status: 401,
      body: expect.stringContaining("Bearer TOKEN"),
    });
  }
  expect((await send(`${server.url}?token=${server.token}`)).status).toBe(401);
  expect(await ping({ ...(await openSession()), authorization: "" })).toBe(401);
  expect((await post(INITIALIZE, { host: `localhost:${port}`, origin: `http://localhost:${port}` })).status).toBe(200);
});

test("it listens on loopback alone", () => {
  const port = Number(new URL(server.url).port).toString(16).toUpperCase().padStart(4, "0");
  const listeners = readFileSync("/proc/net/tcp", "utf8").match(new RegExp(`\\w+(?=:${port} \\S+ 0A )`, "g"));
  expect(listeners).toEqual(["0100007F"]);
});

test("bad requests are answered, and the server goes on", async () => {
  const session = await openSession();
  expect((await post("{", session)).status).toBe(400);
  expect(await ping({})).toBe(400);
  expect(await ping({ "mcp-session-id": "unknown" })).toBe(404);
  expect(await post(INITIALIZE, {}, { ...server, url: `${server.url}x` })).toMatchObject({
    status: 404,
    body: "MCP is served at /mcp.\n",
  });
  expect(await ping(session)).toBe(200);
});

test("abandoned sessions give way to new ones, and a connected one stays", async () => {
  const [abandoned, connected] = [await openSession(), await openSession()];
  const headers = { ...connected, accept: "text/event-stream", authorization: server.authorization };
  const stream = request(server.url, { headers }).end();
  onTestFinished(() => stream.on("error", () => undefined).destroy());
  await once(stream, "response");
  const later = [];
  for (let count = 0; count < 63; count++) later.push(await openSession());
  expect([await ping(abandoned), await ping(connected), await ping(later[0])]).toEqual([404, 200, 200]);
});

test("the token is private, stays out of the log, and lasts over restarts", async () => {
  expect(server.tokenFile).toBe(join(home, ".local/state/qt-mcp-hub/http-token"));
  expect(statSync(server.tokenFile).mode & 0o777).toBe(0o600);
  expect(server.line).not.toContain(server.token);

  const file = join(scratchFolder(), "token");
  writeFileSync(file, `\uFEFF${server.token}\r\n`, { mode: 0o600 });
  const again = await startServer(scratchFolder(), ["--http-token-file", file]);
  onTestFinished(again.stop);
  expect((await post(INITIALIZE, { authorization: server.authorization }, again)).status).toBe(200);
});

test("a bad port or token file stops start-up with the cause", () => {
  const refusal = (...args) => {
    const { status, stderr } = spawnSync(process.execPath, [programPath(), "--http", ...args], {
      env: { HOME: home },
      encoding: "utf8",
    });
    return `${status} ${stderr}`;
  };
  expect(refusal("65536")).toMatch(/^2 .*port from 0 to 65535/);
  expect(refusal(new URL(server.url).port)).toMatch(/^2 .*is in use/);
  const file = join(scratchFolder(), "token");
  writeFileSync(file, "short", { mode: 0o600 });
  expect(refusal("0", "--http-token-file", file)).toMatch(/^2 .*16 or more/);
  chmodSync(file, 0o644);
  expect(refusal("0", "--http-token-file", file)).toMatch(/^2 .*chmod 600/);
});
