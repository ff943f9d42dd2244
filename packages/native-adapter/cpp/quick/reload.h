// Loads the application's QML again. The hub decides whether that is safe.
#pragma once

#include "../core/task.h"

namespace qtmcp {

/// Answers `qml_sources`, `check_qml` and `reload_qml`.
void runReloadMethod(const QString &method, const Params &params, Task &task);

} // namespace qtmcp
