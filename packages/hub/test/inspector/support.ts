import { once } from "node:events";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { eventually } from "../../../../tests/support/processes.ts";
import { findProgram } from "../../../protocol/src/index.ts";

export const inspectorUrl = async (hub) => (await hub.call("hub_open_inspector")).data.url;

/** One Chromium for the file. A page fails its test if it logs an error, opens a dialog or asks another server. */
export function sharedBrowser() {
  let browser: Awaited<ReturnType<typeof chromium.launch>>;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findProgram("chromium") ?? "chromium" });
  });
  afterAll(() => browser?.close());

  return async (hub, options = {}, atEnd = onTestFinished) => {
    const url = await inspectorUrl(hub);
    const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
    const page = await context.newPage();
    page.setDefaultTimeout(60_000);
    const faults = [];
    const received = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().startsWith("WebSocket connection") || faults.push(message.text()));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on("request", (request) => request.url().startsWith(new URL(url).origin) || faults.push(request.url()));
    page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => received.push(payload)));
    atEnd(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return Object.assign(page, { received });
  };
}

/** A page without a browser. `state` is all that it has been told, and it answers only while `eager`. */
export async function openSocket(hub, eager = true) {
  const socket = new WebSocket((await inspectorUrl(hub)).replace("http", "ws"));
  const closed = once(socket, "close");
  const say = (request) => socket.send(JSON.stringify(request));
  const close = () => {
    socket.close();
    return closed;
  };
  const viewer = { socket, closed, say, close, eager, updates: [], state: {} };
  socket.on("message", (data) => {
    const update = JSON.parse(data);
    viewer.updates.push(update);
    Object.assign(viewer.state, update);
    if (viewer.eager) say({ type: "shown" });
  });
  onTestFinished(close);
  await once(socket, "open");
  return viewer;
}

const captions = (viewer) => viewer.state.tree?.nodes.map((node) => node.caption) ?? [];
export const sees = (viewer, caption) => eventually(() => expect(captions(viewer)).toContain(caption));

export async function detailsOf(viewer, { key }) {
  viewer.say({ type: "choose", element: key });
  await eventually(() => expect(viewer.state.details?.key).toBe(key));
  return viewer.state.details;
}
