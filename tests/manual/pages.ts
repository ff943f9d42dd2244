// The manual's pages, and the examples in them.
import { readdirSync, readFileSync } from "node:fs";
import { inProject } from "../support/hub.ts";

export const TOOL = "(?:hub|qt|gammaray|debugger)_[a-z_]*[a-z]";

export const pages = ["README.md", ...readdirSync(inProject("docs"), { recursive: true }).map((file) => `docs/${file}`)]
  .filter((path) => path.endsWith(".md"))
  .map((path) => ({ path, text: readFileSync(inProject(path), "utf8") }));

export const page = (name) => pages.find(({ path }) => path === `docs/${name}.md`).text;

/** The fenced blocks of one language, less the indentation of a list item. */
export function blocks(text, language) {
  const fenced = text.matchAll(new RegExp(`^( *)\`\`\`${language}\\n(.*?)^ *\`\`\``, "gms"));
  return [...fenced].map(([, indent, block]) => block.replace(new RegExp(`^${indent}`, "gm"), ""));
}

/** The calls in a page's `text` blocks, each with what the page shows of its reply. */
export function calls(text) {
  return blocks(text, "text")
    .flatMap((block) => block.split(new RegExp(`^(?=${TOOL} +\\{)`, "m")))
    .map((part) => new RegExp(`^(${TOOL}) +(\\{[^←]*)(?:←(.*))?`, "s").exec(part))
    .filter(Boolean)
    .map(([, tool, args, shown]) => ({ tool, args: JSON.parse(args), shown }));
}
