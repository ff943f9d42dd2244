// Finds the functions and properties through which QML can pass one of its objects to the program.
import { blank } from "./load-checks.ts";

/** A parent, a view and a local variable are none of QML's objects. */
export const TAKES_ITEM_IN_CPP = new RegExp(
  String.raw`[(,](?<!\b(for|if|while)\s*\()\s*(const\s+)?(QObject|QQuick(?!View\b|Widget\b)[A-Z]\w*)` +
    String.raw`\s*\*\s*(?![\s*]|parent\b|=|>)`,
);
export const TAKES_ITEM_IN_PYTHON = /(Slot|Property)\([^)]*\b(QObject|QQuick[A-Z]\w*)\b/;
/** Nearly any call may pass a QVariant or a QJSValue, so only taking an object out of one counts. */
export const UNPACKS_ITEM = /\b(value|qvariant_cast)\s*<\s*(QObject|QQuick[A-Z]\w*)\s*\*\s*>|\btoQObject\s*\(/;

const READ_ONLY_IN_CPP = /\bQ_PROPERTY\s*\((?![^)]*\b(WRITE|MEMBER|BINDABLE)\b)/g;
const MARKED_DECLARATION = String.raw`\b(?:Q_INVOKABLE|Q_SLOT|Q_SIGNAL)\b[^;{]*|\bQ_PROPERTY\s*\([^)]*`;
const MARKED_SECTION = String.raw`\b(?:slots|Q_SLOTS|signals|Q_SIGNALS)\s*:[\s\S]*?(?=\b(?:public|protected|private)\s*:|\n\};|$)`;
const CALLABLE_IN_CPP = new RegExp(`(${MARKED_DECLARATION}|${MARKED_SECTION})`);

const SLOT_RESULT = /\bresult\s*=\s*["']?[\w.]+/g;
/** With a type and a getter, and at most these keywords. */
const READ_ONLY_CALL = /Property\((?=[\w."']+,\s*(fget\s*=\s*)?[\w.]+\s*(,\s*(notify|constant)\s*=\s*[\w.]+\s*)*\))/g;
const PROPERTY_DECORATOR = /Property\([^)]*\)\s*def (\w+)/g;

/** A property that cannot be written only gives objects to QML. */
export function cppWithoutReadOnly(code: string): string {
  return code.replace(READ_ONLY_IN_CPP, "");
}

/** Only the declarations that moc makes known to QML. Lines keep their numbers. */
export function callableInCpp(code: string): string {
  return code
    .split(CALLABLE_IN_CPP)
    .map((part, index) => (index % 2 === 1 ? part : blank(part)))
    .join("");
}

/** As in C++, and a slot's result only gives an object too. */
export function pythonWithoutReadOnly(code: string): string {
  return code
    .replace(SLOT_RESULT, "")
    .replace(READ_ONLY_CALL, "")
    .replace(PROPERTY_DECORATOR, (head: string, name: string) =>
      head.includes("fset") || new RegExp(String.raw`\b${name}\.(setter|write)\b`).test(code) ? head : blank(head),
    );
}
