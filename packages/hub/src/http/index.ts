import type { Option } from "@qt-mcp-hub/protocol";

export const HTTP_OPTIONS: readonly Option[] = [
  {
    flag: "http",
    value: "PORT",
    description:
      "Serve Streamable HTTP at 127.0.0.1:PORT/mcp in place of stdio, with a bearer token. 0 takes a free port.",
  },
  {
    flag: "http-token-file",
    variable: "QT_MCP_HTTP_TOKEN_FILE",
    value: "FILE",
    description: "Holds the token for --http, and is made if missing. Default: ~/.local/state/qt-mcp-hub/http-token.",
  },
];
