// The wire methods of widgets. Each file registers its own.
#pragma once

#include "../core/errors.h"
#include "../core/task.h"

namespace qtmcp {

struct Method {
    using Handler = void (*)(const Params &, Task &);
    Method(const char *name, Handler handler);

    static void run(const QString &name, const Params &params, Task &task);

    const char *const name;
    const Handler handler;
    const Method *const next;
};

} // namespace qtmcp
