// What a custom-drawn widget tells assistive technology.
#pragma once

#include "kinds.h"

namespace qtmcp {

/// Null for a widget that tells nothing beyond its place.
const Kind *accessibleKind(QWidget *widget);
/// Of an editor of that kind, as `bounded` would cut it, without reading the rest.
QString accessibleTextStart(QWidget *editor);
bool isAccessibleEditor(const Kind &kind);

} // namespace qtmcp
