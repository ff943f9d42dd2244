// Loading a GammaRay probe from inside, which needs no ptrace.
#pragma once

#include "task.h"

namespace qtmcp {

/// The `load_probe` method.
void loadProbe(const Params &params, Task &task);

} // namespace qtmcp
