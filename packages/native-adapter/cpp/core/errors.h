// Failures that go back to the client.
#pragma once

#include "json.h"

namespace qtmcp {

/// Its message says what was seen and what to do. The codes are the hub's.
struct QT_MCP_API BridgeError {
    QString code;
    QString message;
    QJsonObject details;

    QJsonObject reply() const;
};

/// The reply of a request that did not fail.
QT_MCP_API QJsonObject success(const QJsonValue &result);

/// Throws a `BridgeError`, with the arguments in place of %1, %2 and %3.
[[noreturn]] QT_MCP_API void fail(const char *code, const char *message, const QString &first = {},
                                  const QString &second = {}, const QString &third = {});
[[noreturn]] QT_MCP_API void failGone();

/// The position of a parameter's value among the choices, which spaces separate.
QT_MCP_API int oneOf(const char *name, const QString &value, const char *choices);

} // namespace qtmcp
