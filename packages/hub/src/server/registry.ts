import { type Adapter, HubError, type Tool } from "@qt-mcp-hub/protocol";
import { closest } from "fastest-levenshtein";
import { knownSteps } from "../ui/steps/engine.ts";
import { includes, parseToolset } from "./toolset.ts";

/** What every host accepts, with room for the server's name in front. */
const TOOL_NAME = /^(?!.*__)[A-Za-z]\w{0,47}$/;

interface Entry {
  tool: Tool;
  adapter: string;
  inToolset: boolean;
}

function onlyLooks({ effect }: Tool): boolean {
  return effect === "read" || effect === "session";
}

/** The adapters and their tools. The list is fixed at start-up, since some hosts ignore changes to it. */
export class Registry {
  adapters: readonly Adapter[] = [];
  readonly #entries = new Map<string, Entry>();

  constructor(private readonly readOnly: boolean) {}

  load(adapters: readonly Adapter[], toolsetText: string | undefined): void {
    const names = adapters.map((adapter) => adapter.name);
    const repeated = names.find((name, index) => names.indexOf(name) !== index);
    if (repeated !== undefined) throw new Error(`Two adapters are named ${repeated}.`);
    const withTools = adapters.filter((adapter) => adapter.tools.length > 0).map((adapter) => adapter.name);
    const toolset = parseToolset(toolsetText, withTools);
    this.adapters = adapters;
    for (const { name: adapter, tools } of adapters) {
      for (const tool of tools) {
        const rival = this.#entries.get(tool.name)?.adapter;
        if (rival !== undefined) throw new Error(`The adapters ${rival} and ${adapter} both have a tool ${tool.name}.`);
        if (!TOOL_NAME.test(tool.name)) {
          throw new Error(`The tool name ${tool.name} must be up to 48 letters, digits and single underscores.`);
        }
        this.#entries.set(tool.name, { tool, adapter, inToolset: includes(toolset, adapter, tool.profile) });
      }
    }
  }

  /** The tools that clients see. */
  listed(): Tool[] {
    return [...this.#entries.values()]
      .filter(({ tool, inToolset }) => inToolset && (!this.readOnly || onlyLooks(tool)))
      .map(({ tool }) => tool);
  }

  /** A tool that may be called. The hub's own features are not bound by the toolset, but are by `--read-only`. */
  find(name: string, caller: "client" | "hub"): Tool {
    const entry = this.#entries.get(name);
    if (!entry) {
      const shown = name.slice(0, 80);
      const guess = closest(shown, [...this.#entries.keys()]);
      throw new HubError("NOT_FOUND", `There is no tool ${JSON.stringify(shown)}. Did you mean ${guess}?`);
    }
    const { tool, adapter, inToolset } = entry;
    if (this.readOnly && !onlyLooks(tool)) {
      throw new HubError(
        "PERMISSION_DENIED",
        `${name} can change an application, and this server runs with --read-only.`,
      );
    }
    if (!inToolset && caller === "client") {
      throw new HubError(
        "UNSUPPORTED",
        `${name} is in the ${tool.profile} profile, which this server's toolset leaves out. Set QT_MCP_TOOLSET to ` +
          `${tool.profile}, or add ${adapter}:${tool.profile} to it, and restart the server.${this.#alternativeTo(name)}`,
      );
    }
    return tool;
  }

  #alternativeTo(name: string): string {
    const step = knownSteps().find(({ action }) => `qt_${action}` === name);
    const canPerform = this.listed().some((tool) => tool.name === "qt_perform");
    return step && canPerform ? ` Or call qt_perform with action "${step.action}" and the same arguments.` : "";
  }
}
