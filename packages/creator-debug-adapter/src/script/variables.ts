import type { Variable } from "../backend.ts";
import { WatchList } from "../watches.ts";

const BASES: Record<number, [radix: number, prefix: string]> = {
  22: [10, ""],
  23: [16, "0x"],
  24: [2, "0b"],
  25: [8, "0o"],
};

/** In a script only whole numbers have display formats. */
export abstract class ScriptVariables extends WatchList {
  protected readonly formatted = (variable: Variable): Variable => {
    const format = this.formats.get(variable.iname);
    const children = variable.children?.map(this.formatted);
    if (!format) return { ...variable, children };
    const [radix, prefix] = BASES[format] ?? [];
    const [, sign, digits] = /^(-?)(\d+)$/.exec(variable.display_value) ?? [];
    return radix === undefined || digits === undefined
      ? { ...variable, children, note: "The display format cannot be applied to it." }
      : { ...variable, children, display_value: `${sign}${prefix}${BigInt(digits).toString(radix)}` };
  };
}
