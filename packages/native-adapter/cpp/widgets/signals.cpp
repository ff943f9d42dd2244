// Watching signals.
#include "../core/properties.h"
#include "../core/text.h"
#include "../core/values.h"
#include "methods.h"
#include "passwords.h"
#include "resolve.h"

#include <QtCore/QDateTime>
#include <QtCore/QMetaMethod>
#include <QtCore/QMutex>

namespace qtmcp {
namespace {

constexpr int emissionsKept = 2000;
constexpr int argumentCharacters = 1000;

struct SignalLog {
    QMutex mutex;
    QJsonArray emissions;
    int dropped = 0;
    /// The parent of every recorder.
    QObject recorders;
};

SignalLog &signalLog() {
    static SignalLog *const log = new SignalLog;
    return *log;
}

QJsonValue argumentJson(int type, const void *argument, bool secret) {
    if (type == QMetaType::UnknownType)
        return QStringLiteral("<unregistered type>");
#if QT_VERSION_MAJOR >= 6
    const QVariant value(QMetaType(type), argument);
#else
    const QVariant value(type, argument);
#endif
    const QJsonValue json =
        Passwords().masked(toJson(type == QMetaType::QVariant ? *static_cast<const QVariant *>(argument) : value));
    if (secret && json.isString())
        return mask();
    return json.toString().size() > argumentCharacters ? json.toString().left(argumentCharacters) + QChar(0x2026)
                                                       : json;
}

/// Receives one signal of any signature, as the slot just past QObject's own methods.
class Recorder : public QObject {
public:
    Recorder(QObject *target, const QMetaMethod &signal, const QString &key)
        : QObject(&signalLog().recorders), signal(signal), key(key),
          signature(QString::fromUtf8(signal.methodSignature())), wasSecret(isPassword(target)) {
        QMetaObject::connect(target, signal.methodIndex(), this, staticMetaObject.methodCount(), Qt::DirectConnection);
        connect(target, &QObject::destroyed, this, &QObject::deleteLater);
    }

    int qt_metacall(QMetaObject::Call call, int id, void **arguments) override {
        id = QObject::qt_metacall(call, id, arguments);
        if (call != QMetaObject::InvokeMetaMethod || id != 0)
            return id;
        try {
            record(arguments);
        } catch (const BridgeError &) {
            // The passwords could not be found out, and nothing may be thrown at the application.
            const QMutexLocker locked(&signalLog().mutex);
            ++signalLog().dropped;
        }
        return -1;
    }

private:
    void record(void **arguments) const {
        QJsonArray values;
        // What is being destroyed can no longer be looked at.
        for (int index = 0; !signature.startsWith(QLatin1String("destroyed(")) && index < signal.parameterCount();
             ++index)
            values.append(
                argumentJson(signal.parameterType(index), arguments[index + 1], wasSecret || isPassword(sender())));
        Fields emission;
        emission.add("time", QDateTime::currentMSecsSinceEpoch())
            .add("key", key)
            .add("signal", signature)
            .add("args", values);
        SignalLog &log = signalLog();
        const QMutexLocker locked(&log.mutex);
        log.emissions.append(emission.json);
        if (log.emissions.size() > emissionsKept) {
            log.emissions.removeFirst();
            ++log.dropped;
        }
    }

    const QMetaMethod signal;
    const QString key;
    const QString signature;
    const bool wasSecret;
};

const Method signalsMethod("signals", [](const Params &params, Task &task) {
    task.result = signalsOf(qobjectOf(params.text("key")));
});

const Method watchSignalMethod("watch_signal", [](const Params &params, Task &) {
    QObject *target = qobjectOf(params.text("key"));
    const QString key = params.text("key"), signature = params.text("signature");
    if (!signalsOf(target).contains(signature))
        fail("NOT_FOUND", "It has no signal '%1'. List its signals for the signatures.", signature.left(100));
    const QString name = key + QLatin1Char(' ') + signature;
    for (QObject *recorder : QObjectList(signalLog().recorders.children()))
        if (recorder->objectName() == name)
            delete recorder;
    const QMetaObject *meta = target->metaObject();
    if (params.flag("on", true))
        (new Recorder(target, meta->method(meta->indexOfSignal(signature.toUtf8().constData())), key))
            ->setObjectName(name);
});

const Method drainSignalsMethod("drain_signals", [](const Params &, Task &task) {
    SignalLog &log = signalLog();
    const QMutexLocker locked(&log.mutex);
    task.result = Fields()
                      .add("emissions", std::exchange(log.emissions, QJsonArray()))
                      .add("dropped", std::exchange(log.dropped, 0))
                      .json;
});

} // namespace
} // namespace qtmcp
