import { honestyOf } from "./cases.ts";

honestyOf("PyQt5");
