// The application as a whole.
#pragma once

#include <QtCore/QJsonObject>

namespace qtmcp {

QString programName();
QJsonObject applicationInfo();

} // namespace qtmcp
