// Adapters load this when a bridge is first needed. What they need at start-up is in `bridges.ts`.
export { injectBridge, joinAt, joinRunningBridge } from "./attach.ts";
export { Discovery } from "./discovery.ts";
export { failureIn, followLaunch, launchFolder } from "./launch.ts";
export { hasBinding, isPythonProcess, kindOfProgram } from "./program.ts";
export { pidsIn, sharedRecordFolder } from "./wire/records.ts";
