// Keys for QObjects. Nothing is connected to them, so the application runs no code of ours when one is destroyed.
#pragma once

#include "export.h"

#include <QtCore/QObject>

namespace qtmcp {

/// Never the same twice.
QT_MCP_API qint64 nextNumber();
/// What every key of this process starts with.
QT_MCP_API QString keyPrefix();
QT_MCP_API QString keyOf(QObject *object);
/// The object behind a key, or the one that owns the part: a part's key is `<owner's key>/...`. Null if it is gone.
QT_MCP_API QObject *findOwner(const QString &key);
/// Throws `WIDGET_NOT_FOUND` in place of null.
QT_MCP_API QObject *ownerOf(const QString &key);

} // namespace qtmcp
