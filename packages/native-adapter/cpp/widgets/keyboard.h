// Keyboard input.
#pragma once

#include "windows.h"

namespace qtmcp {

/// Also activates the element's window, and closes the popups that would take its keys.
void giveFocus(Task &task, const QString &key);
/// A press and its release, to the open popup or else the window.
void stroke(Task &task, const WidgetPtr &window, int key, int modifiers, const QString &text);

} // namespace qtmcp
