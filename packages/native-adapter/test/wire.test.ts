import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { environmentOf } from "@qt-mcp-hub/protocol";
import { describe, expect, test } from "vitest";
import { callAnyMethods, failure, sendAnyBytes, wireContract } from "../../bridge-client/test/wire-contract.ts";
import { RawClient } from "../../pyqt-adapter/test/raw-client.ts";
import { PATIENTLY } from "../../pyqt-adapter/test/support.ts";
import { awkwardScene, MAJORS } from "./awkward.ts";

describe.each(MAJORS)("the wire of the native bridge on Qt %i", (major) => {
  const { pid } = awkwardScene(major, "views");
  const record = () => JSON.parse(readFileSync(join(environmentOf(pid()).QT_MCP_RECORD_DIR, `${pid()}.json`), "utf8"));
  const open = () => RawClient.open(record());

  wireContract(record, "Qt");

  test("names what is wrong with a request, and keeps the connection", async () => {
    const client = await open();
    const key = await client.keyOf("status");
    expect(await client.request("element")).toMatchObject(failure("INVALID_ARGUMENT", "needs key"));
    expect(await client.request("element", { kye: key })).toMatchObject(failure("INVALID_ARGUMENT", "It takes: key"));
    expect(await client.request("element", { key: `${key}0000` })).toMatchObject(failure("WIDGET_NOT_FOUND"));
    expect(await client.request("ping", {}, -1)).toMatchObject(failure("INVALID_ARGUMENT", "timeout"));
    const set = (name: string, value: unknown) => client.request("set_property", { key, name, value });
    expect(await set("deleteLater", 1)).toMatchObject(failure("NOT_FOUND", "deleteLater"));
    expect(await set("width", 1)).toMatchObject(failure("INVALID_ARGUMENT", "read-only"));
    expect(await set("margin", 1.5)).toMatchObject(failure("INVALID_ARGUMENT", "cannot be made"));
    expect(await set("textFormat", "Loud")).toMatchObject(failure("INVALID_ARGUMENT", "PlainText"));
    const library = { library: "libc.so.6", environment: [] };
    expect(await client.request("load_probe", library)).toMatchObject(failure("INVALID_ARGUMENT", "GammaRay probe"));
  });

  test("never begins a request whose client left while the process was stopped", async () => {
    const [impatient, client] = [await open(), await open()];
    const key = await client.keyOf("status");
    process.kill(pid(), "SIGSTOP");
    const request = impatient.request("set_property", { key, name: "text", value: "too late" });
    await new Promise((resolve) => impatient.socket.end(resolve));
    process.kill(pid(), "SIGCONT");
    expect(await request).toMatchObject(failure("CANCELLED"));
    expect(await client.result("element", { key })).toMatchObject({ text: "ready" });
  });

  test("survives any bytes, and keeps no thread for them", async () => {
    const threads = () => readdirSync(`/proc/${pid()}/task`).length;
    const before = threads();
    await sendAnyBytes(record());
    await expect.poll(threads, PATIENTLY).toBeLessThanOrEqual(before);
  });

  test("survives any method with any parameters, and never fails by itself", async () => {
    await callAnyMethods(await open());
  });
});
