#include "qt_capture.h"

#include "heap.h"
#include "json.h"

#include <QtCore/QScopeGuard>
#include <atomic>
#include <utility>

namespace qtmcp {
namespace {

constexpr int messageCharacters = 4000;
constexpr int displacedKept = 32;
constexpr char gapNotice[] =
    "Earlier Qt messages may be missing: the application installed a message handler that the bridge did not see.";

std::atomic<Journal *> logJournal;
/// Each has a handler of ours in front of it. So an application that puts an earlier handler back gets that chain back.
std::atomic<QtMessageHandler> displaced[displacedKept];
std::atomic<QtMessageHandler> installed;
/// A bit for each of `displaced` that this thread is in.
thread_local quint32 entered = 0;
/// The text that is being handled, as the application's handlers have passed it on so far.
thread_local QString *passedOn = nullptr;
thread_local bool isRecorded = false;

QString shortened(const QString &text) {
    return text.size() <= messageCharacters ? text : text.left(messageCharacters - 1) + QChar(0x2026);
}

void recordMessage(QtMsgType kind, const QMessageLogContext &context, const QString &message) {
    static const char *const levels[] = {"debug", "warning", "error", "critical", "info"};
    Journal *journal = logJournal;
    if (!journal)
        return;
    const auto began = std::chrono::steady_clock::now();
    Fields entry;
    entry.add("source", "qt").add("level", levels[kind]).add("file", shortened(QString::fromUtf8(context.file)));
    if (qstrcmp(context.category, "default") != 0)
        entry.add("category", shortened(QString::fromUtf8(context.category)));
    if (context.line > 0)
        entry.add("line", context.line);
    entry.json.insert(QLatin1String("message"), shortened(message));
    journal->add(entry.json);
    returnCachedBlocks(std::chrono::steady_clock::now() - began);
}

/// An application's handler may take a secret out of the text before it chains, so the copy is made afterwards.
void copyAndPassOn(int slot, QtMsgType kind, const QMessageLogContext &context, const QString &message) {
    const bool outermost = entered == 0;
    QString latest;
    if (outermost) {
        passedOn = &latest;
        isRecorded = false;
    }
    *passedOn = message;
    // A handler that was installed twice chains to itself.
    slot = entered >> slot & 1 ? 0 : slot;
    const quint32 before = std::exchange(entered, entered | 1u << slot);
    // The last handler of the chain may end the process.
    if (slot == 0 && kind == QtFatalMsg && !std::exchange(isRecorded, true))
        recordMessage(kind, context, message);
    const auto leave = qScopeGuard([&] {
        entered = before;
        if (outermost && !isRecorded)
            recordMessage(kind, context, latest);
    });
    if (entered != before)
        displaced[slot].load()(kind, context, message);
}

template <int slot> void handlerOf(QtMsgType kind, const QMessageLogContext &context, const QString &message) {
    copyAndPassOn(slot, kind, context, message);
}

template <int... slot> const QtMessageHandler *handlersOf(std::integer_sequence<int, slot...>) {
    static const QtMessageHandler all[] = {handlerOf<slot>...};
    return all;
}

} // namespace

void captureMessagesInto(Journal *journal) { logJournal = journal; }

void ensureMessagesAreCaptured() {
    const QtMessageHandler *const ours = handlersOf(std::make_integer_sequence<int, displacedKept>());
    // Qt tells its handler only in exchange for another.
    const QtMessageHandler current = qInstallMessageHandler(installed);
    int slot = 0;
    while (slot < displacedKept - 1 && displaced[slot] && displaced[slot] != current && ours[slot] != current)
        ++slot;
    if (ours[slot] != current)
        displaced[slot] = current;
    const QtMessageHandler before = installed.exchange(ours[slot]);
    if (before != ours[slot])
        qInstallMessageHandler(ours[slot]);
    // Nothing tells whether the application's handler passed its messages on.
    if (before && ours[slot] != current)
        recordMessage(QtInfoMsg, QMessageLogContext(nullptr, 0, nullptr, "qt-mcp-hub"), QLatin1String(gapNotice));
}

} // namespace qtmcp
