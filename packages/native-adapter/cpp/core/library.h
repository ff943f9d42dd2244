// Opening shared libraries.
#pragma once

#include "export.h"

#include <QtCore/QString>

namespace qtmcp {

/// A function of a library, which stays loaded. Throws `UNSUPPORTED` with the loader's reason.
QT_MCP_API QFunctionPointer functionIn(const QString &library, const char *name);
/// The path of the library whose code or data lies there.
QT_MCP_API QString libraryHolding(const void *address);
/// The path of a library in the folder of this one.
QString siblingLibrary(const char *name);

} // namespace qtmcp
