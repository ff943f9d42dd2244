// An adapter with one tool: qt-mcp-hub --adapter examples/adapter/memory.js
import { readFile } from "node:fs/promises";
import { anyApplication, defineAdapter, defineAppTool, HubError, z } from "qt-mcp-hub";

const getUsage = defineAppTool({
  name: "memory_get_usage",
  description: "How much memory the application's process holds.",
  profile: "core",
  effect: "read",
  needs: anyApplication,
  when: "alive",
  input: z.object({ peak: z.boolean().default(false) }),
  async run({ peak }, { app }) {
    const status = await readFile(`/proc/${app.pid}/status`, "utf8").catch(() => "");
    const kilobytes = status.match(peak ? /^VmHWM:\s+(\d+)/m : /^VmRSS:\s+(\d+)/m)?.[1];
    if (kilobytes === undefined) throw new HubError("UNSUPPORTED", `${app.id} is not a local Linux process.`);
    return { data: { megabytes: Number(kilobytes) / 1024 } };
  },
});

export default defineAdapter({ name: "memory", tools: [getUsage] });
