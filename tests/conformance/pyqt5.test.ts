import { conformance } from "./suite.ts";

conformance("PyQt5");
