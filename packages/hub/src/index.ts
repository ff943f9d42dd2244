// What an adapter of your own imports from "qt-mcp-hub".
export * from "@qt-mcp-hub/protocol";
export { z } from "zod";
