import { conformance } from "./suite.ts";

conformance("PyQt6");
