import { z } from "zod";
import type { Evaluation, Page, Place, Variable, Variables } from "../backend.ts";
import { ScriptVariables } from "../script/variables.ts";
import { Branch, Leaf, Value } from "../variable-shapes.ts";

type Ask = <T>(method: string, params: object, shape: z.ZodType<T>) => Promise<T>;

const Listing = z.array(Leaf);

export class PythonVariables extends ScriptVariables implements Variables {
  constructor(private readonly ask: Ask) {
    super();
  }

  async list(place: Place, includeWatchers: boolean): Promise<Variable[]> {
    const request = includeWatchers ? this.#scope(place) : { ...place, watches: {} };
    return (await this.ask("variables", request, Listing)).map(this.formatted);
  }

  async get(place: Place, iname: string, page: Page): Promise<Variable> {
    return this.formatted(await this.ask("variable", { ...this.#scope(place), iname, ...page }, Branch));
  }

  async set(place: Place, iname: string, value: string): Promise<void> {
    await this.ask("assign", { ...this.#scope(place), iname, value }, z.null());
  }

  evaluate(place: Place, expression: string): Promise<Evaluation> {
    return this.ask("evaluate", { ...place, expression }, Value);
  }

  override async watch(expression: string, name?: string): Promise<string> {
    await this.ask("check", { expression }, z.null());
    return super.watch(expression, name);
  }

  #scope(place: Place): object {
    return { ...place, watches: Object.fromEntries(this.watches) };
  }
}
