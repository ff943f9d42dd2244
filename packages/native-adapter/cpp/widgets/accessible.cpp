#include "accessible.h"

#include "../core/text.h"

#include <QtGui/QAccessible>

namespace qtmcp {
namespace {

QAccessibleInterface *interfaceOf(QWidget *widget) { return QAccessible::queryAccessibleInterface(widget); }

QString accessibleName(QWidget *widget) { return interfaceOf(widget)->text(QAccessible::Name); }

QString editorText(QWidget *editor, int most) {
    QAccessibleInterface *accessible = interfaceOf(editor);
    QAccessibleTextInterface *text = accessible->textInterface();
    const QString start =
        text ? text->text(0, qMin(text->characterCount(), most)) : accessible->text(QAccessible::Value);
    return accessible->state().passwordEdit && !start.isEmpty() ? mask() : start;
}

QString wholeEditorText(QWidget *editor) { return editorText(editor, std::numeric_limits<int>::max()); }

void accessibleState(QWidget *widget, Fields &fields) {
    QAccessibleInterface *accessible = interfaceOf(widget);
    const QAccessible::State state = accessible->state();
    fields.flag("read_only", state.readOnly).flag("password", state.passwordEdit);
    if (state.checkable || state.checked)
        fields.add("checked", checkStateJson(state.checkStateMixed ? Qt::PartiallyChecked
                                             : state.checked       ? Qt::Checked
                                                                   : Qt::Unchecked));
    if (const QAccessibleValueInterface *value = accessible->valueInterface())
        fields.add("value", value->currentValue().toDouble());
    if (accessible->role() == QAccessible::EditableText || accessible->valueInterface())
        fields.add("accessible_name", accessibleName(widget));
}

const struct {
    QAccessible::Role role;
    Kind kind;
} accessibleKinds[] = {
    {QAccessible::EditableText, {"", "textbox", wholeEditorText, accessibleState}},
    {QAccessible::Button, {"", "button", accessibleName, accessibleState}},
    {QAccessible::CheckBox, {"", "checkbox", accessibleName, accessibleState}},
    {QAccessible::RadioButton, {"", "radio", accessibleName, accessibleState}},
    {QAccessible::StaticText, {"", "label", accessibleName, nullptr}},
    {QAccessible::Slider, {"", "slider", nullptr, accessibleState}},
    {QAccessible::Dial, {"", "slider", nullptr, accessibleState}},
    {QAccessible::ProgressBar, {"", "progressbar", nullptr, accessibleState}},
};

} // namespace

const Kind *accessibleKind(QWidget *widget) {
    const QAccessibleInterface *accessible = interfaceOf(widget);
    const QAccessible::Role role = accessible ? accessible->role() : QAccessible::NoRole;
    for (const auto &each : accessibleKinds)
        if (each.role == role)
            return &each.kind;
    return nullptr;
}

bool isAccessibleEditor(const Kind &kind) { return kind.text == wholeEditorText; }

QString accessibleTextStart(QWidget *editor) {
    const QString start = editorText(editor, maxCharacters + 1);
    const QAccessibleTextInterface *text = interfaceOf(editor)->textInterface();
    return text && start.size() > maxCharacters ? cutAt(start, text->characterCount()) : bounded(start);
}

} // namespace qtmcp
