export type Table = Record<string, unknown>;

/** A configuration language. Its methods throw a phrase that says what is wrong with the text. */
export interface Format {
  parse(text: string): Table;
  /** Sets fields of the table at `path`, which is made if need be, and leaves the rest of the text as it is. */
  set(text: string, path: readonly string[], fields: Table): string;
}

export function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function valueAt(document: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (isTable(value) ? value[key] : undefined), document);
}

/** `value` inside one table for each key of the path. */
export function nestedIn(path: readonly string[], value: unknown): unknown {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value);
}

export function lineEndOf(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? "\n";
}
