// What each class of Qt Quick is to a person.
import { MASK, type Role } from "@qt-mcp-hub/protocol";
import { GENERIC, type Kind, ranged, titled } from "../kind.ts";

import { withoutMarkup, withoutMnemonic } from "../text.ts";
import { isPassword, type Values } from "../values.ts";

/** Text.PlainText */
const PLAIN = 0;
const PARTLY_CHECKED = 1;

const formatted = (values: Values): string =>
  values.number("textFormat") === PLAIN ? values.text("text") : withoutMarkup(values.text("text"));

function button(role: Role): Kind {
  return {
    role,
    texts: ["text"],
    states: ["checkable", "checked", "checkState", "highlighted", "expanded", "hasChildren", "isTreeNode"],
    text: (values) => withoutMnemonic(withoutMarkup(values.text("text"))),
    state(values) {
      const checked = values.number("checkState") === PARTLY_CHECKED ? "mixed" : values.flag("checked");
      if (role === "tab") return { selected: checked === true || undefined };
      return {
        checked: values.flag("checkable") ? checked : undefined,
        selected: (role === "row" && values.flag("highlighted")) || undefined,
        expanded: values.flag("hasChildren") && values.flag("isTreeNode") ? values.flag("expanded") : undefined,
      };
    },
  };
}

function view(role: Role): Kind {
  return { role, states: ["reuseItems"] };
}

const editor: Kind = {
  role: "textbox",
  texts: ["text", "textFormat", "echoMode", "placeholderText"],
  states: ["readOnly"],
  text: (values) => (isPassword(values) && values.text("text") ? MASK : formatted(values)),
  state: (values) => ({ readOnly: values.flag("readOnly") || undefined, password: isPassword(values) || undefined }),
};

const spinBox: Kind = { ...ranged("spinbox"), texts: ["displayText"], text: (values) => values.text("displayText") };

export const KINDS: Readonly<Record<string, Kind>> = {
  QQuickMenuItem: button("menuitem"),
  QQuickMenuBarItem: button("menuitem"),
  QQuickTabButton: button("tab"),
  QQuickCheckBox: button("checkbox"),
  QQuickSwitch: button("checkbox"),
  QQuickCheckDelegate: button("checkbox"),
  QQuickSwitchDelegate: button("checkbox"),
  QQuickRadioButton: button("radio"),
  QQuickRadioDelegate: button("radio"),
  QQuickItemDelegate: button("row"),
  QQuickAbstractButton: button("button"),
  QQuickTextInput: editor,
  QQuickTextEdit: editor,
  QQuickSpinBox: spinBox,
  QQuickDoubleSpinBox: spinBox,
  QQuickComboBox: {
    role: "combobox",
    texts: ["displayText", "editable", "editText"],
    text: (values) => values.text(values.flag("editable") ? "editText" : "displayText"),
  },
  QQuickSlider: ranged("slider"),
  QQuickDial: ranged("slider"),
  QQuickRangeSlider: { role: "slider" },
  QQuickScrollBar: ranged("scrollbar", "position"),
  QQuickScrollIndicator: ranged("scrollbar", "position"),
  QQuickProgressBar: ranged("progressbar"),
  QQuickBusyIndicator: { role: "progressbar" },
  QQuickText: { role: "label", texts: ["text", "textFormat"], text: formatted },
  QQuickImageBase: { role: "image" },
  QQuickGroupBox: titled("group"),
  QQuickTabBar: { role: "tablist" },
  QQuickStackLayout: { role: "stack" },
  QQuickStackView: { role: "stack" },
  QQuickSwipeView: { role: "stack" },
  QQuickItemView: view("list"),
  QQuickPathView: { role: "list" },
  QQuickTreeView: view("tree"),
  QQuickHeaderViewBase: GENERIC,
  QQuickTableView: view("table"),
  QQuickMenuBar: { role: "menubar" },
  QQuickToolBar: { role: "toolbar" },
  QQuickScrollView: { role: "scrollarea" },
  QQuickFlickable: { role: "scrollarea" },
  QQuickCanvasItem: { role: "canvas" },
  QQuickPaintedItem: { role: "canvas" },
  // These are no items. Each is shown by an item that it owns.
  QQuickMenu: titled("menu"),
  QQuickDialog: titled("dialog"),
  QQuickToolTip: { role: "window", texts: ["text"], text: (values) => withoutMarkup(values.text("text")) },
  QQuickPopup: { role: "window" },
};

/** The role of the delegates of each kind of view. */
export const DELEGATE_ROLES: Readonly<Record<string, Role>> = {
  QQuickHeaderViewBase: "header",
  QQuickTreeView: "row",
  QQuickTableView: "cell",
  QQuickItemView: "row",
};

/** Where one of these has no text of its own, the first label inside it is its caption. */
export const CAPTIONED: readonly Role[] = ["button", "checkbox", "radio", "tab", "menuitem", "row", "cell", "header"];
export const FIELDS: readonly Role[] = ["textbox", "spinbox", "combobox", "slider"];
/** The items that draw these are not elements. */
export const CONTROLS: readonly Role[] = [...CAPTIONED, ...FIELDS, "scrollbar", "progressbar", "label", "image"];
export const INTERACTIVE: readonly Role[] = [...CAPTIONED, ...FIELDS];
