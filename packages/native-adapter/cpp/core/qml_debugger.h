// Turning on Qt's QML debug service.
#pragma once

namespace qtmcp {

/// Connects the service to the local socket in $QT_MCP_QML_DEBUGGER, if that is set. Qt debugs only the engines that
/// are made after this, and holds the first one until the hub has set its breakpoints.
void startQmlDebugger();

} // namespace qtmcp
