// Where a person can get at an action: in a menu, on a bar, or by a widget's shortcut or context menu.
#pragma once

#include <QtCore/QPointer>
#include <QtWidgets/QMenu>
#include <vector>

namespace qtmcp {

struct Offer {
    bool visible = true;
    bool enabled = true;
    /// Those to open on the way, outermost first.
    std::vector<QPointer<QMenu>> menus = {};
};

/// The way that works, with the fewest menus. What nothing holds is a context menu that the program shows.
Offer bestOffer(const QAction *action, const QObjectList &passed = {});

} // namespace qtmcp
