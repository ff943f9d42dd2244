// What each class of widget is to a person: its role, its text and its state.
#pragma once

#include "../core/json.h"

#include <QtWidgets/QWidget>

class QTextDocument;

namespace qtmcp {

struct Kind {
    const char *className;
    const char *role;
    /// Either may be null.
    QString (*text)(QWidget *);
    void (*state)(QWidget *, Fields &);
};

const Kind &kindOf(QWidget *widget);
QJsonValue checkStateJson(int state);
QString titleOf(const QWidget *window);
QString placeholderOf(QWidget *widget, const Kind &kind);
/// Of a text editor, else null.
QTextDocument *documentOf(QWidget *widget);

} // namespace qtmcp
