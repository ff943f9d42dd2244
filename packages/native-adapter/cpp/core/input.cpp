#include "input.h"

#include <QtGui/QGuiApplication>
#include <QtGui/QMouseEvent>
#include <chrono>

// Exported by Qt Gui, with these very signatures since Qt 5.15, for the inline code of Qt Test.
QT_BEGIN_NAMESPACE
Q_GUI_EXPORT void qt_handleMouseEvent(QWindow *window, const QPointF &local, const QPointF &global,
                                      Qt::MouseButtons state, Qt::MouseButton button, QEvent::Type type,
                                      Qt::KeyboardModifiers modifiers, int timestamp);
Q_GUI_EXPORT void qt_handleKeyEvent(QWindow *window, QEvent::Type type, int key, Qt::KeyboardModifiers modifiers,
                                    const QString &text, bool repeated, ushort count);
Q_GUI_EXPORT bool qt_sendShortcutOverrideEvent(QObject *receiver, ulong timestamp, int key,
                                               Qt::KeyboardModifiers modifiers, const QString &text, bool repeated,
                                               ushort count);
QT_END_NAMESPACE

namespace qtmcp {
namespace {

qint64 clockAdvance = 0;
int lastPressTime = 0;

int eventTime() {
    using namespace std::chrono;
    static const auto start = steady_clock::now();
    return int((duration_cast<milliseconds>(steady_clock::now() - start).count() + clockAdvance + 1) & 0x7fffffff);
}

QPointF inWindow(const QWindow *window, const QPointF &point) { return point - window->mapToGlobal(QPoint()); }

} // namespace

void advanceClock(int milliseconds) { clockAdvance += milliseconds; }

void sendEnter(QWindow *window, const QPointF &point) {
    if (!window)
        return;
    QEnterEvent event(inWindow(window, point), inWindow(window, point), point);
    QCoreApplication::sendEvent(window, &event);
}

void sendMouse(QWindow *window, QEvent::Type type, const QPointF &point, Qt::MouseButton button, Qt::MouseButtons held,
               int modifiers) {
    // A slow handler must not pull a double click apart.
    if (type == QEvent::MouseButtonDblClick)
        clockAdvance -= qMax(0, eventTime() - lastPressTime - 2);
    const bool presses = type == QEvent::MouseButtonPress || type == QEvent::MouseButtonDblClick;
    if (presses) {
        // From Qt 6.12 on, two presses in the same millisecond are no double click.
        advanceClock(1);
        lastPressTime = eventTime();
    }
    if (window)
        qt_handleMouseEvent(window, inWindow(window, point), point, held, button,
                            presses ? QEvent::MouseButtonPress : type, Qt::KeyboardModifiers(modifiers), eventTime());
}

void sendWheel(QWindow *window, const QPointF &point, const QPoint &delta, int modifiers) {
    if (!window)
        return;
    QWheelEvent event(inWindow(window, point), point, QPoint(), delta, Qt::NoButton, Qt::KeyboardModifiers(modifiers),
                      Qt::NoScrollPhase, false);
    event.setTimestamp(eventTime());
    QCoreApplication::sendEvent(window, &event);
}

void sendKey(QWindow *window, QEvent::Type type, int key, int modifiers, const QString &text) {
    if (!window)
        return;
#ifdef Q_OS_MACOS
    // Elsewhere Qt tries the shortcuts by itself.
    if (type == QEvent::KeyPress &&
        qt_sendShortcutOverrideEvent(window, eventTime(), key, Qt::KeyboardModifiers(modifiers), text, false, 1))
        return;
#endif
    qt_handleKeyEvent(window, type, key, Qt::KeyboardModifiers(modifiers), text, false, 1);
}

void releaseModifiers() {
    if (QGuiApplication::keyboardModifiers() == Qt::NoModifier)
        return;
    QWindow nobody;
    sendKey(&nobody, QEvent::KeyRelease, Qt::Key_unknown, Qt::NoModifier, {});
}

} // namespace qtmcp
