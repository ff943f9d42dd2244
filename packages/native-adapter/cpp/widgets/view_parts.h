// Rows and cells of lists, tables and trees.
#pragma once

#include "element.h"
#include "model_access.h"

namespace qtmcp {

/// The row, where that stands for this cell, or else the cell.
ElementPtr itemOf(View *view, const QModelIndex &index);
ElementPtr cellOf(View *view, const QModelIndex &index);
/// By the number in its key.
ElementPtr itemNumbered(View *view, bool isRow, qint64 number);
Elements itemsOnScreen(View *view);
/// The items with that text, scrolled away or not. Adds to `gaps` why there may be more.
Elements searchItems(View *view, const QString &needle, QStringList &gaps);

} // namespace qtmcp
