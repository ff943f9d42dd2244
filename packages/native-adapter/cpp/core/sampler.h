// Samples the GUI thread's native stack. The hub turns the addresses into functions and lines.
#pragma once

#include "json.h"

namespace qtmcp {

void startProfile();
QJsonObject stopProfile();

} // namespace qtmcp
