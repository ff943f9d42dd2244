// Items of a QGraphicsScene.
#pragma once

#include "element.h"

class QGraphicsItem;
class QGraphicsView;

namespace qtmcp {

ElementPtr graphicOf(QGraphicsView *view, QGraphicsItem *item);
Elements graphicsOf(QGraphicsView *view);
/// The topmost at a point of the viewport, or null.
ElementPtr graphicAt(QGraphicsView *view, const QPoint &point);
ElementPtr graphicNumbered(QGraphicsView *view, qint64 number);
/// The item that would take a click at this point in the element's place, or null.
ElementPtr graphicCovering(const Element &element, const QPoint &point);

} // namespace qtmcp
