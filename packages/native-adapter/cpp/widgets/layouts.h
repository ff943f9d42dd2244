#pragma once

#include <QtCore/QJsonObject>
#include <QtWidgets/QSizePolicy>

namespace qtmcp {

QJsonObject policyJson(const QSizePolicy &policy);

} // namespace qtmcp
