import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "./client.ts";
import { compile } from "./compile.ts";

export const TASKS = join(PROJECT, "examples/pyqt-tasks/tasks.py");
export const THERMOSTAT = join(PROJECT, "examples/qml-thermostat/thermostat.qml");
export const BILL_SOURCE = join(PROJECT, "examples/cpp-bill/bill.cpp");

export function buildBill(): Promise<string> {
  return compile(BILL_SOURCE, { packages: ["Qt6Widgets"] });
}

/** The number of the first line that holds the text. */
export function lineOf(file: string, text: string): number {
  const index = readFileSync(file, "utf8")
    .split("\n")
    .findIndex((line) => line.includes(text));
  if (index < 0) throw new Error(`${file} has no line with ${text}`);
  return index + 1;
}
