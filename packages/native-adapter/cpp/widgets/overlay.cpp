// Outlines drawn over a window, on request.
#include "methods.h"
#include "resolve.h"

#include <QtGui/QPainter>

namespace qtmcp {
namespace {

class Overlay : public QWidget {
public:
    Overlay(QWidget *window, const QStringList &keys, const QStringList &captions)
        : QWidget(window), keys(keys), captions(captions) {
        // Larger than any window, so that it need not follow resizes. Qt paints only what its parent shows of it.
        constexpr int side = 16000;
        setObjectName(QLatin1String(overlayName));
        setAttribute(Qt::WA_TransparentForMouseEvents);
        setStyleSheet(QStringLiteral("background: transparent; border: none"));
        resize(side, side);
    }

protected:
    void paintEvent(QPaintEvent *) override {
        QPainter painter(this);
        QFont font = painter.font();
        font.setPixelSize(9);
        painter.setFont(font);
        TreeCache cache;
        for (int index = 0; index < keys.size(); ++index)
            if (const ElementPtr element = findElement(keys.at(index)); element && element->isShown())
                draw(painter, *element, captions.value(index), cache.place(element->surface()));
    }

private:
    static void draw(QPainter &painter, const Element &element, const QString &wholeCaption, const Place &place) {
        static const QRgb colours[] = {0xd7263d, 0x1b7f3b, 0x1565c0, 0xb25c00, 0x7b2cbf};
        const QRect rect = place.toWindow(element.rect()).intersected(place.clip);
        if (rect.isEmpty())
            return;
        const QColor colour(colours[place.depth % std::size(colours)]);
        painter.setPen(colour);
        painter.drawRect(rect.adjusted(0, 0, -1, -1));
        const QString caption = painter.fontMetrics().elidedText(wholeCaption, Qt::ElideRight, rect.width() - 4);
        if (caption.isEmpty())
            return;
        QRect tag = painter.fontMetrics().boundingRect(caption).adjusted(0, 0, 4, 0);
        tag.moveTopRight(rect.topRight());
        painter.fillRect(tag, colour);
        painter.setPen(Qt::white);
        painter.drawText(tag, Qt::AlignCenter, caption);
    }

    const QStringList keys, captions;
};

bool removeOverlay(const QWidget *window) {
    for (QObject *child : window->children()) {
        if (child->objectName() == QLatin1String(overlayName)) {
            delete child;
            return true;
        }
    }
    return false;
}

const Method showOverlayMethod("show_overlay", [](const Params &params, Task &) {
    QWidget *window = windowByKey(params.text("window"));
    if (window->inherits("QSplitter"))
        fail("UNSUPPORTED", "This window is a QSplitter, which would make the overlay one of its panes.");
    removeOverlay(window);
    (new Overlay(window, params.texts("keys"), params.texts("captions")))->show();
});

const Method hideOverlayMethod("hide_overlay", [](const Params &, Task &task) {
    int removed = 0;
    for (const QWidget *window : topLevels())
        removed += removeOverlay(window);
    task.result = removed;
});

} // namespace
} // namespace qtmcp
