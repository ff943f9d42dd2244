// The IDE's gdb is not ours to configure, so what must not happen there is refused here, as text.
import { HubError } from "@qt-mcp-hub/protocol";
import { withoutLiterals } from "../untrusted.ts";

const CALL = /(\w+|[)\]>])\s*\(/g;
const OPERATORS = new Set(["sizeof", "alignof", "decltype", "typeid"]);

/** The IDE expands %{...}, which can run a script, and does not quote all that it hands to gdb. */
export function checkPlain(text: string | undefined): void {
  if (text !== undefined && /%\{|["\\`]|\$_/.test(text)) {
    throw new HubError(
      "PERMISSION_DENIED",
      `Through Qt Creator, ${JSON.stringify(text)} cannot hold %{, $_, \\, \` or ".`,
    );
  }
}

export function checkCalls(expression: string | undefined, allowCalls: boolean): void {
  if (expression === undefined) return;
  if (expression.includes("%{")) checkPlain(expression);
  const calls = [...withoutLiterals(expression).matchAll(CALL)].filter(([, name = ""]) => !OPERATORS.has(name));
  if (allowCalls || calls.length === 0) return;
  throw new HubError(
    "PERMISSION_DENIED",
    `${expression} looks like a call into the target, which needs a server started with --allow-inferior-calls.`,
  );
}
