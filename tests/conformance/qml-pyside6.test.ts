import { conformance } from "./suite.ts";

conformance("QML in PySide6");
