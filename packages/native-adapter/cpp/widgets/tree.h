// Where widgets are: in the tree that a person perceives, and in their window.
#pragma once

#include <QtWidgets/QWidget>
#include <optional>
#include <unordered_map>

class QLabel;

namespace qtmcp {

constexpr const char *overlayName = "qt_mcp_overlay";

struct Place {
    QRect toWindow(const QRect &own) const {
        return transform ? transform->mapRect(own) : own.translated(rect.topLeft());
    }
    QRect fromWindow(const QRect &inWindow) const {
        return transform ? transform->inverted().mapRect(inWindow) : inWindow.translated(-rect.topLeft());
    }

    QWidget *window;
    /// Both in the window's coordinates. The clip is what its ancestors leave of it.
    QRect rect, clip;
    /// The nearest ancestor that is an element.
    QWidget *parent;
    bool listed;
    int depth;
    /// It is in a control that is one element, whatever draws it.
    bool sealed;
    /// For a widget inside a QGraphicsScene, which may be zoomed: from its coordinates to the window's.
    std::optional<QTransform> transform;
};

/// Caches what is worked out about widgets while the UI stands still.
class TreeCache {
public:
    const Place &place(QWidget *widget);
    /// The widget, or the element that it helps to draw.
    QWidget *elementWidget(QWidget *widget);
    /// Its form label, or the label whose buddy it is.
    QLabel *labelOf(QWidget *widget, bool buddies);

private:
    struct Labels {
        QLabel *inForm = nullptr, *buddy = nullptr;
    };
    Place locate(QWidget *widget);
    void collectLabels(QObject *object);

    std::unordered_map<QWidget *, Place> places;
    std::unordered_map<QWidget *, Labels> labels;
    QWidgetList windowsWithLabels;
};

/// Null for a window. A widget that a scene shows is no window to a person: its parent is the view's viewport.
QWidget *parentOf(const QWidget *widget);
/// By itself, whatever its ancestors.
bool isHidden(const QWidget *widget);
bool isShown(const QWidget *widget);
/// A widget that a scene shows stays enabled when the view is disabled, and yet gets no input.
bool isEnabledThroughout(const QWidget *widget);
/// Whether its ancestors leave nothing of it, however they are scrolled.
bool isClippedAway(QWidget *widget, TreeCache &cache);
bool isOffScreen(const QWidget *window);
QWidget *windowOf(QWidget *widget);
bool isWithin(const QWidget *widget, const QWidget *ancestor);
QWidgetList topLevels();
/// With those inside scenes, and in an order that is the same in every run, which Qt's own is not.
QWidgetList allTopLevels();
/// Appends the widget and all below it, parents first.
void appendWidgets(QWidget *root, QWidgetList &found);

} // namespace qtmcp
