// From a key or a point to an element. A part's key is `<widget's key>/<kind>/<which>`.
#pragma once

#include "element.h"

namespace qtmcp {

Elements partsOf(QWidget *widget);
ElementPtr elementOf(const QString &key);
/// Null in place of `WIDGET_NOT_FOUND`.
ElementPtr findElement(const QString &key);
/// The element must be a widget for which `fits` holds. `what` names such widgets.
QWidget *widgetOf(const QString &key, bool (*fits)(QWidget *), const char *what);
QWidget *windowByKey(const QString &key);
/// Null for a part that Qt draws without an object.
QObject *qobjectOf(const QString &key);
QWidget *widgetAt(QWidget *window, const QPoint &point);
ElementPtr elementAtPoint(QWidget *window, const QPoint &point, TreeCache &cache);

} // namespace qtmcp
