import { honestyOf } from "./cases.ts";

honestyOf("C++");
