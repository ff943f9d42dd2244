// Rewrites the generated pages, and adds new public names to the snapshot. It never takes a name off it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "../lib/client.ts";
import { promisedNames } from "./names.ts";
import { generatedPages } from "./pages.ts";
import { readSurface } from "./surface.ts";

const surface = await readSurface();
for (const [path, text] of Object.entries(generatedPages(surface))) writeFileSync(join(PROJECT, path), text);

const snapshot = join(PROJECT, "tests/fixtures/public-surface.txt");
const promised = readFileSync(snapshot, "utf8").split("\n").filter(Boolean);
writeFileSync(snapshot, `${[...new Set([...promised, ...promisedNames(surface)])].sort().join("\n")}\n`);
