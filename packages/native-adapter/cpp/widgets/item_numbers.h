// Numbers that follow a cell while rows are inserted, removed and sorted.
#pragma once

#include <QtCore/QModelIndex>

namespace qtmcp {

qint64 numberOfIndex(const QModelIndex &index);
/// Throws `WIDGET_NOT_FOUND` unless the cell is still in that model.
QModelIndex indexNumbered(const QAbstractItemModel *model, qint64 number);
/// A model updates every persistent index whenever its rows change, so only the latest are kept.
void forgetOldIndexes();

} // namespace qtmcp
