import { honestyOf } from "./cases.ts";

honestyOf("PyQt6");
