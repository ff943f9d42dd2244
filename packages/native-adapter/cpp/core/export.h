#pragma once

#include <QtCore/QtGlobal>

// What the core library offers to the other two.
#if defined(QT_MCP_LINKED)
#define QT_MCP_API
#elif defined(QT_MCP_USES_CORE)
#define QT_MCP_API Q_DECL_IMPORT
#else
#define QT_MCP_API Q_DECL_EXPORT
#endif
