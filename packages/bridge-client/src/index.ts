// Adapters load this when a bridge is first needed. What they need at start-up is in `bridges.ts`.
export { Discovery, isCurrent } from "./discovery.ts";
export { joinBridge } from "./join.ts";
export { failureIn, followLaunch, launchFolder } from "./launch.ts";
export { kindOfProgram } from "./program.ts";
export { type BridgeRecord, pidsIn, readNote, readRecord, sharedRecordFolder, watchFor } from "./wire/records.ts";
