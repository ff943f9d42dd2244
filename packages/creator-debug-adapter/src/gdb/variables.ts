import { HubError } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import type { Evaluation, Page, Place, Variable, Variables } from "../backend.ts";
import { Branch, Leaf, Value } from "../variable-shapes.ts";
import { WatchList } from "../watches.ts";
import { callHelper } from "./helpers.ts";
import { at, GdbError, type MiClient } from "./mi-client.ts";

/** For `catch`: names the server's rule where that is why gdb refused. */
export function explainRefusal(error: unknown): never {
  if (error instanceof GdbError && error.message.includes("may-call-functions")) {
    throw new HubError(
      "PERMISSION_DENIED",
      "The expression calls a function in the target, which needs a server started with --allow-inferior-calls. debugger_get_variable shows Qt and standard containers without a call.",
    );
  }
  if (error instanceof GdbError && error.message.startsWith("Writing to ")) {
    throw new HubError("PERMISSION_DENIED", "The expression would change the target. Use debugger_set_variable.");
  }
  throw error;
}

/** Null stands for what the listing before had in that place. */
const Listing = z.array(Leaf.nullable());

/** Values as our Python in gdb decodes them, in one exchange for each call. */
export class DecodedVariables extends WatchList implements Variables {
  #listed: Variable[] = [];
  #ahead: { place: Place; listing: Promise<Variable[]> } | undefined;

  constructor(private readonly mi: MiClient) {
    super();
  }

  /**
   * Starts the listing with watches that is about to be asked for, so that gdb decodes while the stop is described.
   * Call the result once it has been announced: nothing later may get a listing that is older than itself.
   */
  listAhead(place: Place): () => void {
    const listing = this.list(place, true);
    listing.catch(() => undefined);
    this.#ahead = { place, listing };
    return () => {
      this.#ahead = undefined;
    };
  }

  async list(place: Place, include_watchers: boolean): Promise<Variable[]> {
    if (include_watchers && this.#ahead && at(this.#ahead.place) === at(place)) return this.#ahead.listing;
    const changes = await this.#call(place, { method: "variables", include_watchers }, Listing);
    this.#listed = changes.flatMap((variable, index) => variable ?? this.#listed[index] ?? []);
    return this.#listed;
  }

  get(place: Place, iname: string, page: Page): Promise<Variable> {
    return this.#call(place, { method: "variable", iname, ...page }, Branch);
  }

  async set(place: Place, iname: string, value: string): Promise<void> {
    await this.#call(place, { method: "assign", iname, value }, z.null());
  }

  evaluate(place: Place, expression: string): Promise<Evaluation> {
    return this.#call(place, { method: "evaluate", expression }, Value);
  }

  #call<T>(place: Place, request: object, shape: z.ZodType<T>): Promise<T> {
    const state = { watches: Object.fromEntries(this.watches), formats: Object.fromEntries(this.formats) };
    return callHelper(this.mi, place, { ...request, ...state }, shape).catch(explainRefusal);
  }
}
