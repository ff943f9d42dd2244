// What each class of widget is to a person.
import { MASK, type Role } from "@qt-mcp-hub/protocol";
import { type Kind, ranged, titled } from "../kind.ts";

import { withoutMarkup, withoutMnemonic } from "../text.ts";
import { isPassword, type Values } from "../values.ts";

/** Qt::PlainText */
const PLAIN = 0;

function checkable(kind: Kind): Kind {
  const state = (values: Values) => ({ checked: values.flag("checkable") ? values.flag("checked") : undefined });
  return { ...kind, states: ["checkable", "checked"], state };
}

function editor(content: string): Kind {
  return {
    role: "textbox",
    texts: [content, "echoMode", "placeholderText"],
    states: ["readOnly"],
    text: (values) => (isPassword(values) && values.text(content) ? MASK : values.text(content)),
    state: (values) => ({ readOnly: values.flag("readOnly") || undefined, password: isPassword(values) || undefined }),
  };
}

function showing(role: Role, property: string): Kind {
  return { role, texts: [property], text: (values) => values.text(property) };
}

/** A label hides its `&` only if it has a buddy, which the probe does not tell. One before a letter is taken for that. */
function labelText(values: Values): string {
  const text = values.number("textFormat") === PLAIN ? values.text("text") : withoutMarkup(values.text("text"));
  return text.split("&").length === 2 && !text.includes("=") ? withoutMnemonic(text) : text;
}

export const KINDS: Readonly<Record<string, Kind>> = {
  QCheckBox: checkable(titled("checkbox", "text")),
  QRadioButton: checkable(titled("radio", "text")),
  QAbstractButton: checkable(titled("button", "text")),
  QLabel: { role: "label", texts: ["text", "textFormat"], text: labelText },
  QLCDNumber: showing("label", "value"),
  QLineEdit: editor("text"),
  QTextEdit: editor("plainText"),
  QPlainTextEdit: editor("plainText"),
  QKeySequenceEdit: showing("textbox", "keySequence"),
  QAbstractSpinBox: {
    ...showing("spinbox", "text"),
    states: ["value", "readOnly"],
    state: (values) => ({ ...ranged("spinbox").state?.(values), readOnly: values.flag("readOnly") || undefined }),
  },
  QComboBox: { ...showing("combobox", "currentText"), texts: ["currentText", "placeholderText"] },
  QScrollBar: ranged("scrollbar"),
  QAbstractSlider: ranged("slider"),
  QProgressBar: ranged("progressbar"),
  QGroupBox: checkable(titled("group")),
  QDockWidget: titled("group", "windowTitle"),
  QMdiSubWindow: titled("group", "windowTitle"),
  QTabBar: { role: "tablist" },
  QTabWidget: { role: "stack" },
  QStackedWidget: { role: "stack" },
  QToolBox: { role: "stack" },
  QTableView: { role: "table" },
  QTreeView: { role: "tree" },
  QAbstractItemView: { role: "list" },
  QMenuBar: { role: "menubar" },
  QMenu: titled("menu"),
  QToolBar: { role: "toolbar" },
  QStatusBar: { role: "statusbar" },
  QGraphicsView: { role: "canvas" },
  QOpenGLWidget: { role: "canvas" },
  QQuickWidget: { role: "canvas" },
  QAbstractScrollArea: { role: "scrollarea" },
};

/** The widgets inside these are not elements. */
export const COMPOSITES = ["QComboBox", "QAbstractSpinBox", "QKeySequenceEdit", "QHeaderView"];
export const PLUMBING = [
  "qt_scrollarea_viewport",
  "qt_scrollarea_hcontainer",
  "qt_scrollarea_vcontainer",
  "qt_tabwidget_stackedwidget",
];
