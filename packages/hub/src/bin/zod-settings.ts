import { config } from "zod";

// Compiling a parser for each schema costs more than it saves, at the few calls that a schema sees.
config({ jitless: true });
