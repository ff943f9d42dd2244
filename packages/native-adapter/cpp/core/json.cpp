#include "json.h"

#include <QtCore/QJsonDocument>
#include <QtCore/QStringList>
#include <QtCore/QVariant>

namespace qtmcp {

Fields::Fields() = default;
Fields::Fields(const Fields &) = default;
Fields::~Fields() = default;

Fields &Fields::add(const char *name, const QJsonValue &value) {
    if (!value.isNull() && !value.isUndefined() && !(value.isString() && value.toString().isEmpty()))
        json.insert(QLatin1String(name), value);
    return *this;
}

Fields &Fields::add(const char *name, const QString &text) {
    if (!text.isEmpty())
        json.insert(QLatin1String(name), text);
    return *this;
}

Fields &Fields::add(const char *name, const char *text) { return add(name, QString::fromUtf8(text)); }

Fields &Fields::flag(const char *name, bool on) { return on ? add(name, true) : *this; }

Fields &Fields::merge(const QJsonObject &others) {
    for (auto each = others.begin(); each != others.end(); ++each)
        json.insert(each.key(), each.value());
    return *this;
}

QJsonObject rectJson(const QRect &rect) {
    return Fields().add("height", rect.height()).add("width", rect.width()).add("x", rect.x()).add("y", rect.y()).json;
}

QJsonObject sizeJson(const QSize &size) {
    return Fields().add("height", size.height()).add("width", size.width()).json;
}

QJsonObject pointJson(const QPoint &point) { return Fields().add("x", point.x()).add("y", point.y()).json; }

QJsonValue parseJson(const QString &text) { return QJsonDocument::fromJson('[' + text.toUtf8() + ']').array().at(0); }

QString jsonText(const QJsonValue &value) {
    QJsonArray wrapper;
    wrapper.append(value);
    return QString::fromUtf8(QJsonDocument(wrapper).toJson(QJsonDocument::Compact).mid(1).chopped(1));
}

Params::Params(const QJsonObject &json) : json(json) {}

bool Params::has(const char *name) const { return json.contains(QLatin1String(name)); }

QJsonValue Params::value(const char *name) const { return json.value(QLatin1String(name)); }

QString Params::text(const char *name) const { return value(name).toString(); }

QStringList Params::texts(const char *name) const { return value(name).toVariant().toStringList(); }

bool Params::flag(const char *name, bool otherwise) const { return value(name).toBool(otherwise); }

int Params::number(const char *name, int otherwise) const { return value(name).toInt(otherwise); }

QPoint Params::point(const char *name) const {
    const Params point(value(name).toObject());
    return {int(point.value("x").toDouble()), int(point.value("y").toDouble())};
}

} // namespace qtmcp
