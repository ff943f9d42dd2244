// An application may repeat a typed password anywhere: in a label, a property, a log or an exception.
import type { Hub } from "@qt-mcp-hub/protocol";
import { passwordsOf } from "../server/passwords.ts";
import type { Details, Update } from "./messages.ts";

/** The update without those passwords. Keys stay as they are, since the page sends them back. */
export function maskPasswords(hub: Hub, { apps, calls, lines, tree, details, ...rest }: Update): Update {
  const passwords = passwordsOf(hub);
  const mask = <T>(value: T): T => passwords.maskIn(value);
  const maskDetails = ({ locator, caution, properties, ...names }: Details): Details => ({
    ...names,
    ...(mask(locator) === locator
      ? { locator, caution: mask(caution) }
      : { caution: "Its text holds a password. Use its id." }),
    properties: mask(properties),
  });
  return {
    ...rest,
    apps: mask(apps),
    calls: mask(calls),
    lines: lines?.map(({ pane, ...line }) => ({ pane, ...mask(line) })),
    tree: tree && {
      ...tree,
      windows: tree.windows.map(({ key, title }) => ({ key, title: mask(title) })),
      nodes: tree.nodes.map((node) => ({ ...node, caption: mask(node.caption) })),
    },
    details: details && maskDetails(details),
  };
}
