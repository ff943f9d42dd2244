#include "offers.h"

#include "tree.h"

#include <QtWidgets/QMenuBar>

namespace qtmcp {
namespace {

std::optional<Offer> offerOf(QWidget *holder, QObjectList passed) {
    auto *menu = qobject_cast<QMenu *>(holder);
    if (!menu) {
        const auto *bar = qobject_cast<QMenuBar *>(holder);
        return Offer{(bar && bar->isNativeMenuBar()) || isShown(holder), holder->isEnabled()};
    }
    if (menu->isVisible())
        return Offer{true, menu->isEnabled()};
    if (passed.contains(menu))
        return std::nullopt;
    Offer offer = bestOffer(menu->menuAction(), passed << menu);
    offer.enabled = offer.enabled && menu->isEnabled();
    offer.menus.push_back(menu);
    return offer;
}

int meritOf(const Offer &offer) { return (2 * offer.visible + offer.enabled) * 1000 - int(offer.menus.size()); }

} // namespace

Offer bestOffer(const QAction *action, const QObjectList &passed) {
#if QT_VERSION_MAJOR >= 6
    const auto holders = action->associatedObjects();
#else
    const auto holders = action->associatedWidgets();
#endif
    std::optional<Offer> best;
    for (QObject *holder : holders) {
        const auto offer = holder->isWidgetType() ? offerOf(static_cast<QWidget *>(holder), passed) : std::nullopt;
        if (offer && (!best || meritOf(*offer) > meritOf(*best)))
            best = offer;
    }
    const Offer found = best.value_or(Offer());
    return {found.visible && action->isVisible(), found.enabled && action->isEnabled(), found.menus};
}

} // namespace qtmcp
