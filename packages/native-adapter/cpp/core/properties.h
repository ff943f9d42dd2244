// What a meta-object declares. Only a property that it declares writable is ever written.
#pragma once

#include "json.h"

#include <QtCore/QObject>
#include <functional>

namespace qtmcp {

QT_MCP_API QJsonObject propertyJson(const QString &name, const char *type, const QJsonValue &value, bool writable);
/// Whether a `properties` request asks for it.
QT_MCP_API bool isWanted(const Params &params, const QString &name);
/// The `properties` method. It calls no getter but those asked for.
QT_MCP_API QJsonArray readProperties(QObject *target, const Params &params);
/// Their signatures. None for null.
QT_MCP_API QJsonArray signalsOf(const QObject *target);
/// Checks and converts what `set_property` was given. The result writes it, and tells whether Qt took it.
QT_MCP_API std::function<bool()> prepareWrite(QObject *target, const Params &params);
[[noreturn]] QT_MCP_API void failRefusedWrite(const Params &params);

} // namespace qtmcp
