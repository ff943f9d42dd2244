import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { HubClient, PROJECT, type ServerOptions } from "../../scripts/lib/client.ts";

export { HubClient, PROJECT, programPath } from "../../scripts/lib/client.ts";
export { compile } from "../../scripts/lib/compile.ts";

export const inProject = (...segments: string[]) => join(PROJECT, ...segments);

/** A folder that is removed when the current test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "qt-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

// Each hub has its own temp folder, so that it discovers no other test's applications.
async function open(options: ServerOptions) {
  const own = mkdtempSync(join(tmpdir(), "qt-test-"));
  const temp = options.env?.TMPDIR ?? own;
  const env = { LANG: "C.UTF-8", XDG_DATA_HOME: join(temp, "data"), ...options.env, TMPDIR: temp };
  const hub = Object.assign(await HubClient.start({ ...options, env }), { temp });
  const close = async () => {
    await hub.close();
    rmSync(own, { recursive: true, force: true });
  };
  return { hub, close };
}

export type TestHub = HubClient & { temp: string };

/** A hub for the current test. */
export async function startHub(options: ServerOptions = {}): Promise<TestHub> {
  const { hub, close } = await open(options);
  onTestFinished(close);
  return hub;
}

/** One hub for all tests of the enclosing file or `describe`. Call the result inside a test or hook. */
export function sharedHub(options: ServerOptions = {}): () => TestHub {
  let opened: Awaited<ReturnType<typeof open>>;
  beforeAll(async () => {
    opened = await open(options);
  });
  afterAll(() => opened?.close());
  return () => opened.hub;
}
