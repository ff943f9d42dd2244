import { type Adapter, defineAdapter } from "@qt-mcp-hub/protocol";

export function createGammaRayAdapter(): Adapter {
  return defineAdapter({ name: "gammaray", tools: [] });
}
