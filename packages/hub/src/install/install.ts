import { isDeepStrictEqual, parseArgs } from "node:util";
import { messageOf } from "@qt-mcp-hub/protocol";
import { ConfigFile } from "./config-file.ts";
import { type Format, isTable, type Table, valueAt } from "./format.ts";
import { HOSTS, type Host, type Scope } from "./hosts.ts";
import { jsonc } from "./jsonc.ts";
import { checkOptions, optionsOf, programCommand, startsProgram } from "./program.ts";
import { toml } from "./toml.ts";

interface Request {
  host: Host;
  scope: Scope;
  print: boolean;
  /** For the server. Undefined keeps those of an existing entry. */
  options: string[] | undefined;
}

export interface Installation {
  /** Of the program, and of its entry. */
  name: string;
  script: string;
  /** The options before the word `install`, and the arguments after it. */
  before: readonly string[];
  args: readonly string[];
}

function parseRequest({ before, args }: Installation): Request {
  const end = args.indexOf("--");
  const { values, positionals } = parseArgs({
    args: args.slice(0, end < 0 ? undefined : end),
    options: { scope: { type: "string" }, print: { type: "boolean" } },
    allowPositionals: true,
  });
  const host = HOSTS.get(positionals.join(" ").toLowerCase());
  if (!host) {
    const problem = positionals.length === 0 ? "install needs a host" : `There is no host "${positionals.join(" ")}"`;
    throw new Error(`${problem}. Use one of ${[...HOSTS.keys()].join(", ")}.`);
  }
  const scope = values.scope?.toLowerCase() ?? host.defaultScope;
  if (scope !== "project" && scope !== "user") throw new Error(`The scope is "${scope}"; use project or user.`);
  const options = end < 0 && before.length === 0 ? undefined : [...before, ...(end < 0 ? [] : args.slice(end + 1))];
  return { host, scope, print: values.print === true, options };
}

/** The user may have added the program under another name, and a second entry would list every tool twice. */
function entryName(servers: unknown, name: string): string {
  if (!isTable(servers) || name in servers) return name;
  return Object.keys(servers).find((key) => startsProgram(servers[key], name)) ?? name;
}

/** The entry that is there, after checking that one could be. */
function existingEntry(document: Table, path: readonly string[]): Table | undefined {
  for (let depth = 1; depth <= path.length; depth++) {
    const value = valueAt(document, path.slice(0, depth));
    if (value !== undefined && !isTable(value)) throw new Error(`its ${path.slice(0, depth).join(".")} is no object`);
  }
  const entry = valueAt(document, path);
  if (!isTable(entry)) return undefined;
  if ("url" in entry || "httpUrl" in entry) throw new Error(`its entry ${path.at(-1)} connects over HTTP`);
  return entry;
}

/** Changes only the fields that start the program, so that an entry's own `env` or time limits stay. */
function addEntry(path: string, format: Format, request: Request, name: string, command: readonly string[]): string {
  const file = new ConfigFile(path);
  const document = format.parse(file.text);
  const servers = request.host.servers(document);
  const entry = entryName(valueAt(document, servers), name);
  const where = [...servers, entry];
  const existing = existingEntry(document, where);
  const options = request.options ?? optionsOf(existing, name);
  const changes = Object.entries(request.host.entry([...command, ...options])).filter(
    ([key, value]) => !isDeepStrictEqual(existing?.[key] ?? (existing && key === "args" ? [] : undefined), value),
  );
  if (changes.length === 0) return `${name} is already in ${path}, as "${entry}".`;

  const text = format.set(file.text, where, Object.fromEntries(changes));
  const result = format.parse(text);
  if (!changes.every(([key, value]) => isDeepStrictEqual(valueAt(result, [...where, key]), value))) {
    throw new Error("the entry did not read back as it was written");
  }
  file.replace(text);
  return `${existing ? `Updated "${entry}" in` : `Added ${name} to`} ${path}. Restart ${request.host.title} to load it.`;
}

/** Returns the exit code. A mistake in the arguments is thrown. */
export function install(installation: Installation): number {
  const { name, script } = installation;
  const request = parseRequest(installation);
  const { host, options = [] } = request;
  if (options.length > 0) checkOptions(script, options);
  const command = programCommand(name, script);
  if (/[\\/]_npx[\\/]/.test(script)) {
    process.stderr.write(`This copy is in npx's cache, which npm may empty. Install ${name}, then run this again.\n`);
  }
  const path = host.file[request.scope]();
  const format = path.endsWith(".toml") ? toml : jsonc;
  const alone = format.set("", [...host.servers({}), name], host.entry([...command, ...options]));
  if (request.print) {
    process.stderr.write(`For ${path}:\n`);
    process.stdout.write(alone);
    return 0;
  }
  try {
    process.stdout.write(`${addEntry(path, format, request, name, command)}\n`);
    return 0;
  } catch (error) {
    const advice = "Mend that and run this again, or add the entry yourself:";
    process.stderr.write(`${path} was left as it is: ${messageOf(error)}.\n${advice}\n${alone}`);
    return 1;
  }
}
