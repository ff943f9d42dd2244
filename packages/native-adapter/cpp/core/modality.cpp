#include "modality.h"

#include <QtGui/QGuiApplication>

namespace qtmcp {
namespace {

const QWindow *outermostOwner(const QWindow *window) {
    const QWindow *owner = window->parent(QWindow::IncludeTransients);
    return owner ? outermostOwner(owner) : window;
}

} // namespace

QWindow *modalBlocking(const QWindow *window) {
    if (!window || !QGuiApplication::modalWindow() || window->type() == Qt::Popup)
        return nullptr;
    QWindowList candidates = QGuiApplication::topLevelWindows();
    candidates.prepend(QGuiApplication::modalWindow());
    for (QWindow *modal : candidates) {
        if (!modal->isModal() || (!modal->isVisible() && modal != candidates.first()))
            continue;
        if (modal == window || modal->isAncestorOf(window))
            return nullptr;
        if (modal->modality() == Qt::ApplicationModal || outermostOwner(modal) == outermostOwner(window))
            return modal;
    }
    return nullptr;
}

} // namespace qtmcp
