#include "errors.h"

namespace qtmcp {

QJsonObject BridgeError::reply() const {
    return Fields()
        .add("ok", false)
        .add("error", Fields().merge(details).add("code", code).add("message", message).json)
        .json;
}

QJsonObject success(const QJsonValue &result) {
    QJsonObject reply = Fields().add("ok", true).json;
    reply.insert(QLatin1String("result"), result);
    return reply;
}

void fail(const char *code, const char *message, const QString &first, const QString &second, const QString &third) {
    const QString pattern = QString::fromUtf8(message);
    // All at once, since an argument may itself hold a %2.
    const QString text = pattern.contains(QLatin1String("%3"))   ? pattern.arg(first, second, third)
                         : pattern.contains(QLatin1String("%2")) ? pattern.arg(first, second)
                         : pattern.contains(QLatin1String("%1")) ? pattern.arg(first)
                                                                 : pattern;
    throw BridgeError{QString::fromUtf8(code), text, {}};
}

void failGone() { fail("WIDGET_NOT_FOUND", "The element no longer exists. Find it again: it may have been rebuilt."); }

int oneOf(const char *name, const QString &value, const char *choices) {
    const QStringList names = QString::fromUtf8(choices).split(QLatin1Char(' '));
    const int position = int(names.indexOf(value));
    if (position < 0)
        fail("INVALID_ARGUMENT", "%1 must be one of %2, not '%3'.", QString::fromUtf8(name),
             names.join(QLatin1String(", ")), value.left(100));
    return position;
}

} // namespace qtmcp
