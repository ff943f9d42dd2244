// Top-level windows.
#pragma once

#include "../core/task.h"

#include <QtCore/QPointer>
#include <QtWidgets/QWidget>

namespace qtmcp {

/// For what is kept while the application runs.
using WidgetPtr = QPointer<QWidget>;

/// A call into the application, unless the widget is gone by then.
void callOn(Task &task, const WidgetPtr &widget, void (*action)(QWidget *));

bool isPopup(const QWidget *window);
/// Whether it is the widget or one of its parents, across windows.
bool isOwnedBy(const QWidget *widget, const QWidget *owner);
/// The modal widget, or else QWindow, that keeps input from this window.
QObject *modalBlocker(QWindow *window);
/// Without a window manager no window is active, and shortcuts and focus events need one that is.
void activate(Task &task, const WidgetPtr &window);
/// Closes popups, the newest first, until `stays` holds of one.
void closePopups(Task &task, const std::function<bool(QWidget *)> &stays, int tries = 32);

} // namespace qtmcp
