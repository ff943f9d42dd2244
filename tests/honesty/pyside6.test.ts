import { honestyOf } from "./cases.ts";

honestyOf("PySide6");
