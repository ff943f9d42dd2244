import { conformance } from "./suite.ts";

conformance("C++ on Qt 5");
