import { expect, test } from "vitest";
import {
  callableInCpp,
  cppWithoutReadOnly,
  pythonWithoutReadOnly,
  TAKES_ITEM_IN_CPP,
  TAKES_ITEM_IN_PYTHON,
  UNPACKS_ITEM,
} from "../../src/reloading/item-takers.ts";

test.each([
  ["explicit Model(QObject *aParent = nullptr);", false],
  ["static void setup(QQuickWindow *window);", false],
  ["Q_PROPERTY(QObject *model READ model NOTIFY modelChanged)", false],
  ["public slots:\n  void reset();\nprivate:\n  void keep(QQuickItem *item);", false],
  ["Q_PROPERTY(QQuickItem *target READ target WRITE setTarget)", true],
  ["Q_INVOKABLE void keep(int row,\n  QQuickItem *item);", true],
  ["public Q_SLOTS:\n  void reset() {}\n  void keep(QObject *item);\n};", true],
])("QML can pass an item to the C++ %j: %s", (source, takes) => {
  expect(TAKES_ITEM_IN_CPP.test(callableInCpp(cppWithoutReadOnly(source)))).toBe(takes);
});

test.each([
  ["m_item = data.value<QQuickItem *>();", true],
  ["m_item = qvariant_cast<QObject*>(data);", true],
  ["self.item = data.toQObject()", true],
  ["m_size = data.value<QSize>(); m_row = qvariant_cast<Row *>(data);", false],
])("%j takes an item out of a value: %s", (source, takes) => {
  expect(UNPACKS_ITEM.test(source)).toBe(takes);
});

const GETTER = "@Property(QObject, notify=changed)\ndef model(self): pass\n";

test.each([
  [GETTER, false],
  ["model = Property(QObject, get_model, notify=changed)", false],
  ["@Slot(int, result=QObject)\ndef row(self, index): pass", false],
  [`${GETTER}@model.setter\ndef model(self, value): pass`, true],
  ["model = Property(QObject, get_model, set_model, notify=changed)", true],
  ["model = pyqtProperty(QObject, fget=get_model, fset=set_model)", true],
  ["@Slot(QQuickItem)\ndef keep(self, item): pass", true],
])("QML can pass an item to the Python %j: %s", (source, takes) => {
  expect(TAKES_ITEM_IN_PYTHON.test(pythonWithoutReadOnly(source))).toBe(takes);
});
