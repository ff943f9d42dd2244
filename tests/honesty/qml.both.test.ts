import { honestyOf } from "./cases.ts";

honestyOf("QML");
