import { conformance } from "./suite.ts";

conformance("QML on Qt 5");
