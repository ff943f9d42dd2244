#pragma once

#include "export.h"

#include <QtGui/QWindow>

namespace qtmcp {

/// The modal window that keeps input from this one, by Qt's own rules, or null.
QT_MCP_API QWindow *modalBlocking(const QWindow *window);

} // namespace qtmcp
