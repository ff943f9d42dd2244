// One copy of the Quick script, in one QML engine.
#pragma once

#include "../core/routing.h"

#include <QtQml/QJSValue>

class QQmlEngine;

namespace qtmcp {

/// A child of its engine.
class Host : public QObject, public Script {
public:
    explicit Host(QQmlEngine *engine);

    void run(const QString &method, const Params &params, Task &task) override;
    bool owns(const QString &key) const override { return key.startsWith(prefix); }
    bool shows(QWindow *scene) const override;
    /// Calls the script's one function, and returns the step that it answers with.
    QJsonObject enter(const char *verb, int task, const QString &request = {});

    QQmlEngine *const engine;

private:
    QJSValue makeInterface();
    void answer(QObject *subject);

    const QString prefix;
    /// Holds a question and its answer.
    QJSValue mailbox;
    QJSValue function;
};

} // namespace qtmcp
