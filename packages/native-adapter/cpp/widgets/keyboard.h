// Keyboard input.
#pragma once

#include "windows.h"

namespace qtmcp {

/// A press and its release, to the open popup or else the window.
void stroke(Task &task, const WidgetPtr &window, int key, int modifiers, const QString &text);

} // namespace qtmcp
