// What is in password fields, so that it shows nowhere.
#pragma once

#include <QtCore/QJsonValue>
#include <QtCore/QStringList>
#include <optional>

namespace qtmcp {

bool isPassword(const QObject *target);

/// The texts of all password fields at one moment. Another property may alias or contain one.
class Passwords {
public:
    QJsonValue masked(const QJsonValue &value);

private:
    QString masked(QString text);

    std::optional<QStringList> texts;
};

} // namespace qtmcp
