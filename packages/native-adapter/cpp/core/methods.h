// The table of wire methods. A method's signature is its schema.
#pragma once

#include "task.h"

namespace qtmcp {

/// Checks the parameters, and hands the request to whoever serves it.
void callMethod(const QString &name, const Params &params, Task &task);

} // namespace qtmcp
