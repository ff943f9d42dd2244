#include "methods.h"

namespace qtmcp {
namespace {

const Method *latestMethod = nullptr;

} // namespace

Method::Method(const char *name, Handler handler)
    : name(name), handler(handler), next(std::exchange(latestMethod, this)) {}

void Method::run(const QString &name, const Params &params, Task &task) {
    for (const Method *each = latestMethod; each; each = each->next)
        if (name == QLatin1String(each->name))
            return each->handler(params, task);
    fail("UNSUPPORTED", "Widgets do not offer %1.", name);
}

} // namespace qtmcp
