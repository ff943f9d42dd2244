// Carries out the steps that the script asks for: waits, input and pictures.
#pragma once

#include "host.h"

#include <QtCore/QPointer>

namespace qtmcp {

/// Adds the step to the task, and after it those that follow, up to the reply.
void carryOut(Task &task, const QPointer<Host> &host, int number, const QJsonObject &step);

} // namespace qtmcp
