import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { styleText } from "node:util";
import { type Answer, type HubClient, PROJECT } from "../lib/client.ts";

const SHOWN_CHARACTERS = 700;

function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return process.stdout.isTTY ? styleText(style, text) : text;
}

function brief(value: unknown): string {
  const text = JSON.stringify(value).replaceAll(PROJECT, "");
  return text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text;
}

/** Makes calls, prints each with its reply, and throws when an outcome is wrong. */
export class Narrator {
  constructor(
    private readonly hub: HubClient,
    private readonly pictures: string,
    /** The hub's project, a folder that is removed after the demo. */
    readonly project: string,
  ) {}

  heading(text: string): void {
    console.log(`\n${paint("bold", text)}`);
  }

  say(lines: string): void {
    console.log(lines.replaceAll(PROJECT, "").replace(/^/gm, "    "));
  }

  async attempt(tool: string, args: object = {}): Promise<Answer> {
    console.log(`  ${paint("cyan", `→ ${tool}`)} ${brief(args)}`);
    const answer = await this.hub.attempt(tool, args);
    console.log(paint("gray", `  ← ${brief(answer.data)}`));
    if (answer.outline !== "") this.say(answer.outline);
    return answer;
  }

  async call(tool: string, args: object = {}): Promise<Answer> {
    const answer = await this.attempt(tool, args);
    if (answer.isError) throw new Error(`${tool} failed: ${answer.text}`);
    return answer;
  }

  check(holds: boolean, claim: string): void {
    if (!holds) throw new Error(`Expected: ${claim}`);
    console.log(paint("green", `  ✓ ${claim}`));
  }

  /** Copies a picture out of the sandbox, to where it outlasts the demo. */
  keep(path: string, name: string): string {
    mkdirSync(this.pictures, { recursive: true });
    const kept = join(this.pictures, name);
    copyFileSync(path, kept);
    return kept;
  }
}
