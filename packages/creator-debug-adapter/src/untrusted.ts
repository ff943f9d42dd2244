// Checks of callers' text before any debugger sees it. GDB has second defences; for Qt Creator these are the only ones.
import { HubError } from "@qt-mcp-hub/protocol";

/** GDB's own names that only read. Among the others is `$_shell`, which runs a command on this machine. */
const HARMLESS_BUILTINS = new Set(["$_siginfo", "$_thread", "$_streq", "$_strlen", "$_memeq", "$_caller_is"]);
const LITERAL = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'/g;
const OPERATOR = /<<=|>>=|[=!<>]=|\+\+|--|=/g;
const COMPARISONS = new Set(["==", "!=", "<=", ">="]);
const CHANNEL = /^(?:tcp:)?((?:[a-z0-9][a-z0-9._-]*|\[[0-9a-f:.]+\])?):(\d{1,5})$/i;
const ADDRESS_LIMIT = 1n << 64n;

/** For text that becomes part of a debugger's command line, where a line break would start another command. */
export function checkLine(what: string, text: string): string {
  if (/\p{Cc}/u.test(text)) {
    throw new HubError("INVALID_ARGUMENT", `${what} has a line break or another control character. Pass one line.`);
  }
  return text;
}

/** For a function name or anything else that a debugger might evaluate. */
export function checkSymbol(what: string, text: string): string {
  if (checkLine(what, text).trim() === "") throw new HubError("INVALID_ARGUMENT", `${what} is empty.`);
  const builtin = text.match(/\$_\w*/g)?.find((name) => !HARMLESS_BUILTINS.has(name));
  if (builtin !== undefined) {
    throw new HubError(
      "PERMISSION_DENIED",
      `${what} uses ${builtin}. Of the debugger's own names only ${[...HARMLESS_BUILTINS].join(", ")} are allowed.`,
    );
  }
  return text;
}

export function withoutLiterals(expression: string): string {
  return expression.replace(LITERAL, " ");
}

export function checkExpression(what: string, text: string): string {
  const operators = withoutLiterals(checkSymbol(what, text)).match(OPERATOR) ?? [];
  const write = operators.find((operator) => !COMPARISONS.has(operator));
  if (write !== undefined) {
    throw new HubError(
      "PERMISSION_DENIED",
      `${what} would change the target (${write}). Compare with ==, or write with debugger_set_variable.`,
    );
  }
  return text;
}

/** `host:port` and nothing else: GDB also takes a command to run in this place. */
export function checkChannel(text: string): string {
  const [, host, port] = CHANNEL.exec(text.trim()) ?? [];
  if (port === undefined || Number(port) < 1 || Number(port) > 65535) {
    throw new HubError(
      "INVALID_ARGUMENT",
      `remote_channel must be host:port, such as localhost:3333, not ${JSON.stringify(text)}.`,
    );
  }
  return `${host || "localhost"}:${Number(port)}`;
}

/** A 64-bit address from hex with `0x`, decimal text or an exact number. It is never handed on as an expression. */
export function parseAddress(value: unknown, what = "address"): bigint {
  const text = typeof value === "string" ? value.trim() : Number.isSafeInteger(value) ? String(value) : "";
  if (/^(0x[0-9a-f]+|\d+)$/i.test(text) && BigInt(text) < ADDRESS_LIMIT) return BigInt(text);
  throw new HubError(
    "INVALID_ARGUMENT",
    `${what} must be a 64-bit number such as "0x20000000", not ${JSON.stringify(value)}. Pass large ones as strings; debugger_evaluate_expression gives a variable's address.`,
  );
}

export function hex(address: bigint): string {
  return `0x${address.toString(16)}`;
}
