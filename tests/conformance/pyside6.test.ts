import { conformance } from "./suite.ts";

conformance("PySide6");
