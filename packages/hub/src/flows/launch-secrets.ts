// Finds the secrets in a launch's arguments and environment, by the names that they are given.
import type { LaunchRequest } from "@qt-mcp-hub/protocol";

export interface LaunchSecret {
  value: string;
  description: string;
  /** For the variable's name. */
  stem?: string;
  /** What comes just before it in a longer text. */
  lead?: string;
}

// These are matched against a name's words, as in `LICENSE_KEY`.
const SURELY_SECRET = /PASS_?(WORD|WD|PHRASE|CODE)|(^|_)PASS$|SECRET|TOKEN|CREDENTIAL|(API|ACCESS|PRIVATE)_?KEY/;
/** These are also parts of harmless names, so they count only as a whole word, and only at the end. */
const SECRET_WORDS = "[A-Z]*PWD|PW|PIN|PSK|OTP|JWT|BEARER|COOKIE|AUTH|AUTHORIZATION|(LICEN[CS]E|ENCRYPTION|MASTER)?KEY";
const QUALIFIERS = String.raw`_?(\d+|CODE|HEADER|VALUE|HEX|B64|BASE64|LIVE|TEST|PROD|DEV)`;
const LIKELY_SECRET = new RegExp(`(^|_)(${SECRET_WORDS})(${QUALIFIERS})?$`);
const HARMLESS_KINDS = "PUBLIC|SORT|HOT|SHORTCUT|MODIFIER|PRIMARY|FOREIGN|CACHE|PARTITION|GPIO|LED";
const HARMLESS = new RegExp(
  `^(OLDPWD$|NO_|(SKIP|DISABLE|ENABLE|USE|WITH|WITHOUT|REQUIRE)_AUTH$)|(^|_)(${HARMLESS_KINDS})_(KEY|PIN)`,
);
const PLACE = /_(FILE|PATH|DIR)$/;
const BOOLEAN = /^(true|false)$/i;
const SWITCH = /^([01]|true|false|yes|no|on|off|none)$/i;
/** A random token can start with a dash too, but is not written as options are. */
const OPTION = /^(-[A-Za-z]?|-[a-z][a-z_.-]*|--|--[a-z][a-z\d_.-]*|--[a-z]+([A-Z][a-z]+)+)(=|$)/;

/** `name=`, `Name: ` or `"name": `. */
const LABEL = /(?<![\w.-])([\w.-]+)(?:["']?:\s+|["']:|\s*=\s*|(?<=authorization|-key|-token):)/gi;
const SCHEME = /^(?:Bearer|Basic|Token)\s+/i;
const QUOTED = /^(?:"((?:\\.|""|[^"\\])*)"|'((?:\\.|''|[^'\\])*)'|\{((?:\}\}|[^}])*)\})/;
/** A connection string's value may have spaces, so it ends only where the next setting starts. */
const END_OF_SETTING = /[;\n]|["',]?(?<!\s)\s+-|["']\s|["']$|(?<![\s,&])[\s,&]+[\w.-]+=/;
const END_IN_JSON = /[,}\]\s]/;
/** What an object or a list holds has labels of its own. */
const NO_TEXT_IN_JSON = /^([{[]|null\b)/;
const END_IN_ADDRESS = /[&#\s]/;
const END_OF_HEADER = /[\r\n]|["'](?:\s|$)/;

function wordsOf(name: string): string {
  return name
    .replace(/^[^A-Za-z]+/, "")
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/\W/g, "_")
    .toUpperCase();
}

function isSecret(name: string, value: string): boolean {
  const words = wordsOf(name);
  if (value === "" || BOOLEAN.test(value) || PLACE.test(words)) return false;
  if (SURELY_SECRET.test(words)) return true;
  // In a connection string, PWD is the password.
  const isFolder = name === "PWD" && /^([/.~]|[A-Za-z]:[\\/])/.test(value);
  return LIKELY_SECRET.test(words) && !HARMLESS.test(words) && !SWITCH.test(value) && !isFolder;
}

function named(name: string, value: string, description: string, lead?: string): LaunchSecret[] {
  // A replay would take the shell's own PWD for the password.
  const stem = wordsOf(name).replace(/^PWD$/, "PASSWORD");
  return isSecret(name, value) ? [{ value, description, stem, lead }] : [];
}

/** In an address's query, a connection string, a header or JSON. */
function settingsIn(text: string): LaunchSecret[] {
  return [...text.matchAll(LABEL)].flatMap(({ 0: label, 1: name = "", index }) => {
    if (!isSecret(name, "any value")) return [];
    const rest = text.slice(index + label.length);
    const isJson = /^["']:/.test(label.slice(name.length));
    if (isJson && NO_TEXT_IN_JSON.test(rest)) return [];
    const elsewhere = isJson ? END_IN_JSON : label.startsWith(`${name}:`) ? END_OF_HEADER : END_OF_SETTING;
    const end = /[?&#]/.test(text.charAt(index - 1)) ? END_IN_ADDRESS : elsewhere;
    const quoted = QUOTED.exec(rest)?.slice(1).join("");
    const value = (quoted ?? rest.split(end, 1)[0] ?? "").replace(SCHEME, "").trim();
    return named(name, value, `The value of ${name} in the launch`, label + rest.slice(0, rest.indexOf(value)));
  });
}

function unnamedIn(text: string): LaunchSecret[] {
  const passwords = [...text.matchAll(/:\/\/[^/:@\s]*:([^/\s]+)@/g)].map(([, value = ""]) => {
    return { value, description: "The password in an address of the launch" };
  });
  const tokens = [...text.matchAll(/(\bBearer +)([\w.~+/=-]{8,})/g)].map(([, lead, value = ""]) => {
    return { value, description: "A bearer token in the launch", stem: "TOKEN", lead };
  });
  return [...passwords, ...tokens];
}

export function secretsOf({ args = [], env = {} }: LaunchRequest): LaunchSecret[] {
  const variables = Object.entries(env).flatMap(([name, value]) => {
    return named(name, value, `The program's variable ${name}`);
  });
  const options = args.flatMap((arg, index) => {
    const [, flag, value] = /^(--?[\w.-]+)(?:=(.*))?$/s.exec(arg) ?? [];
    const next = OPTION.test(args[index + 1] ?? "") ? undefined : args[index + 1];
    return flag ? named(flag, value ?? next ?? "", `The program's option ${flag}`) : [];
  });
  const found = [...variables, ...options];
  // A part of a secret would become a variable that the flow asks for and never uses.
  const isOpen = (text: string): boolean =>
    !found.some(({ value }) => value === text || value === text.replace(/^--?[\w.-]+=/, ""));
  const texts = [...args, ...Object.values(env)];
  return [...found, ...texts.filter(isOpen).flatMap((text) => [...settingsIn(text), ...unnamedIn(text)])];
}
