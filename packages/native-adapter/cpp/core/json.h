// Building the wire's JSON.
#pragma once

#include "export.h"

#include <QtCore/QJsonArray>
#include <QtCore/QJsonObject>
#include <QtCore/QRect>

namespace qtmcp {

/// An object that leaves out the fields which have nothing to say.
class QT_MCP_API Fields {
public:
    Fields();
    Fields(const Fields &);
    ~Fields();

    /// Unless it is null or an empty string.
    Fields &add(const char *name, const QJsonValue &value);
    Fields &add(const char *name, const QString &text);
    Fields &add(const char *name, const char *text);
    /// Without this, a literal 0 would be taken for a null text.
    template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
    Fields &add(const char *name, Number number) {
        return add(name, QJsonValue(number));
    }
    /// Only if it is true.
    Fields &flag(const char *name, bool on);
    Fields &merge(const QJsonObject &others);

    QJsonObject json;
};

QT_MCP_API QJsonObject rectJson(const QRect &rect);
QT_MCP_API QJsonObject sizeJson(const QSize &size);
QT_MCP_API QJsonObject pointJson(const QPoint &point);

/// Any JSON value, which QJsonDocument alone does not take. Undefined for text that is no JSON.
QT_MCP_API QJsonValue parseJson(const QString &text);
QT_MCP_API QString jsonText(const QJsonValue &value);

/// A request's parameters. Their names and types have been checked against the method's signature.
class QT_MCP_API Params {
public:
    explicit Params(const QJsonObject &json);

    bool has(const char *name) const;
    QJsonValue value(const char *name) const;
    QString text(const char *name) const;
    QStringList texts(const char *name) const;
    bool flag(const char *name, bool otherwise = false) const;
    int number(const char *name, int otherwise = 0) const;
    QPoint point(const char *name) const;

    QJsonObject json;
};

} // namespace qtmcp
