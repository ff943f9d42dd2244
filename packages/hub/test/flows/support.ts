import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import { inProject, programPath } from "../../../../tests/support/hub.ts";

export const STORED_FLOW = inProject("packages/hub/test/flows/fixtures/version-1.flow.json");
export const LOGIN_APP = inProject("packages/hub/test/flows/fixtures/login.py");
export const LOGIN = { command: LOGIN_APP, inspect: "pyqt", env: { QT_QPA_PLATFORM: "offscreen" }, timeout_ms: 50_000 };

export const readJson = (file: string) => JSON.parse(readFileSync(file, "utf8"));

/** `qt-mcp-hub run`, working in a folder that is also its temp folder. */
export function run(folder: string, args: string[], env = {}) {
  const options = { cwd: folder, env: { ...process.env, TMPDIR: folder, NO_COLOR: "1", ...env } };
  return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(process.execPath, [programPath(), "run", ...args], options, (_error, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr }),
    );
  });
}

export function writeFlow(folder: string, name: string, flow: object) {
  writeFileSync(join(folder, name), JSON.stringify({ version: 1, launch: LOGIN, ...flow }, undefined, 1));
  return name;
}

let validate;
/** What the published schema finds wrong with a flow. */
export function schemaErrors(flow: unknown) {
  validate ??= new Ajv({ allErrors: false }).compile(readJson(inProject("docs/flow.schema.json")));
  return validate(flow) ? [] : validate.errors;
}
