#include "properties.h"

#include "errors.h"
#include "values.h"

#include <QtCore/QMetaProperty>

namespace qtmcp {
namespace {

QJsonValue readProperty(QObject *target, const QMetaProperty &declaration) {
    const QVariant value = declaration.read(target);
    if (!declaration.isEnumType() || !value.isValid())
        return toJson(value);
    bool isNumber = false;
    int number = value.toInt(&isNumber);
    // Not every Qt converts flags.
    if (!isNumber && QMetaType(value.userType()).sizeOf() == sizeof number)
        number = *static_cast<const int *>(value.constData());
    const QMetaEnum names = declaration.enumerator();
    const QByteArray name = names.isFlag() ? names.valueToKeys(number) : QByteArray(names.valueToKey(number));
    return name.isEmpty() ? QJsonValue(number) : QJsonValue(QString::fromUtf8(name));
}

QVariant enumFrom(const QMetaProperty &declaration, const QJsonValue &value) {
    const QMetaEnum names = declaration.enumerator();
    QStringList keys;
    for (int index = 0; index < names.keyCount(); ++index)
        keys.append(QString::fromUtf8(names.key(index)));
    QStringList wanted = value.toVariant().toString().split(QLatin1Char('|'));
    bool known = wanted.size() == 1 || names.isFlag();
    for (QString &part : wanted) {
        bool isNumber = false;
        const int number = part.toInt(&isNumber);
        part = isNumber ? QString::fromUtf8(names.valueToKey(number))
                        : part.trimmed().section(QLatin1Char(':'), -1).section(QLatin1Char('.'), -1);
        known = known && keys.contains(part);
    }
    if (!known)
        fail("INVALID_ARGUMENT", "%1 takes one of %2.", QLatin1String(declaration.name()),
             keys.join(QLatin1String(", ")));
    return wanted.join(QLatin1Char('|'));
}

} // namespace

QJsonObject propertyJson(const QString &name, const char *type, const QJsonValue &value, bool writable) {
    QJsonObject json = Fields().add("name", name).add("writable", writable).json;
    json.insert(QLatin1String("type"), QString::fromUtf8(type));
    json.insert(QLatin1String("value"), value);
    return json;
}

bool isWanted(const Params &params, const QString &name) {
    return !params.has("names") || params.value("names").toArray().contains(name);
}

QJsonArray readProperties(QObject *target, const Params &params) {
    QJsonArray found;
    const QMetaObject *meta = target->metaObject();
    for (int index = 0; index < meta->propertyCount(); ++index) {
        const QMetaProperty declaration = meta->property(index);
        const QString name = QString::fromUtf8(declaration.name());
        // A subclass may declare a property again, and then its declaration counts.
        if (isWanted(params, name) && meta->indexOfProperty(declaration.name()) == index)
            found.append(propertyJson(name, declaration.typeName(), readProperty(target, declaration),
                                      declaration.isWritable()));
    }
    for (const QByteArray &name : target->dynamicPropertyNames()) {
        if (name.startsWith("_q_") || !isWanted(params, QString::fromUtf8(name)))
            continue;
        const QVariant value = target->property(name.constData());
        found.append(propertyJson(QString::fromUtf8(name), value.typeName(), toJson(value), false));
    }
    return found;
}

QJsonArray signalsOf(const QObject *target) {
    QJsonArray signatures;
    for (int index = 0; target && index < target->metaObject()->methodCount(); ++index)
        if (const QMetaMethod member = target->metaObject()->method(index); member.methodType() == QMetaMethod::Signal)
            signatures.append(QString::fromUtf8(member.methodSignature()));
    return signatures;
}

std::function<bool()> prepareWrite(QObject *target, const Params &params) {
    const QString name = params.text("name");
    const int position = target ? target->metaObject()->indexOfProperty(name.toUtf8().constData()) : -1;
    if (position < 0)
        fail("NOT_FOUND", "It declares no property '%1'. List its properties for the names.", name.left(100));
    const QMetaProperty declaration = target->metaObject()->property(position);
    if (!declaration.isWritable())
        fail("INVALID_ARGUMENT", "The property %1 is read-only.", name);
    const QString type = QString::fromUtf8(declaration.typeName());
    const QVariant value = declaration.isEnumType() ? enumFrom(declaration, params.value("value"))
                                                    : fromJson(params.value("value"), declaration.userType());
    if (!value.isValid())
        fail("INVALID_ARGUMENT", "%1 is a %2, and that value cannot be made into one.", name, type);
    return [=] { return declaration.write(target, value); };
}

void failRefusedWrite(const Params &params) {
    fail("INVALID_ARGUMENT", "Qt refused that value for %1.", params.text("name"));
}

} // namespace qtmcp
