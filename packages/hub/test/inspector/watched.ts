import { inProject } from "../../../../tests/support/hub.ts";

export const WATCHED = { command: inProject("packages/hub/test/inspector/fixtures/watched.py"), timeout_ms: 50_000 };
