#include "library.h"

#include "errors.h"

#include <QtCore/QDir>
#include <QtCore/QLibrary>

#ifdef Q_OS_WIN
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace qtmcp {

QFunctionPointer functionIn(const QString &path, const char *name) {
    QLibrary library(path);
    // A symbol that this Qt lacks then fails the load, and not a later call.
    library.setLoadHints(QLibrary::ResolveAllSymbolsHint | QLibrary::PreventUnloadHint);
    const QFunctionPointer function = library.resolve(name);
    if (!function)
        fail("UNSUPPORTED", "%1", library.errorString());
    return function;
}

QString libraryHolding(const void *address) {
#ifdef Q_OS_WIN
    HMODULE module = nullptr;
    wchar_t path[MAX_PATH] = {};
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       static_cast<const char *>(address), &module);
    GetModuleFileNameW(module, path, MAX_PATH);
    return QString::fromWCharArray(path);
#else
    Dl_info found{};
    dladdr(address, &found);
    return QFile::decodeName(found.dli_fname);
#endif
}

QString siblingLibrary(const char *name) {
    static const char inThisLibrary = 0;
    const QFileInfo own(libraryHolding(&inThisLibrary));
    return own.dir().filePath(own.fileName().replace(QLatin1String("core"), QLatin1String(name)));
}

} // namespace qtmcp
