#include "reload.h"

#include "../core/errors.h"
#include "scenes.h"

#include <QtCore/QCryptographicHash>
#include <QtCore/QDirIterator>
#include <QtCore/QFileSelector>
#include <QtCore/QPointer>
#include <QtCore/QResource>
#include <QtQml/QQmlApplicationEngine>
#include <QtQml/QQmlComponent>
#include <QtQml/QQmlContext>
#include <QtQml/QQmlFileSelector>
#include <QtQuick/QQuickWindow>

namespace qtmcp {
namespace {

const QLatin1String selectorPrefix("qtmcp");
constexpr int headBytes = 2000;

struct Root {
    QQmlEngine *engine;
    /// A view with a `source`, or else a root object of a QQmlApplicationEngine.
    QPointer<QObject> target;
    QUrl url;
    bool isView;
};

/// A view keeps its source as it was given.
QUrl absolute(const QUrl &url, const QQmlEngine *engine) {
    if (url.isLocalFile())
        return QUrl::fromLocalFile(QFileInfo(url.toLocalFile()).absoluteFilePath());
    return engine->baseUrl().resolved(url);
}

struct Roots {
    std::vector<Root> all;
    /// Those that the program made from a component of its own.
    int otherWindows = 0;
    QStringList importPaths;

    Roots() {
        for (QQuickWindow *window : quickWindows()) {
            const auto widget = widgetShowing(window);
            QObject *const view = widget ? widget->widget : window;
            const QUrl source = widget || view->inherits("QQuickView") ? view->property("source").toUrl() : QUrl();
            QQmlEngine *const engine = engineOf(window);
            const auto *loader = qobject_cast<QQmlApplicationEngine *>(engine);
            if (!source.isEmpty())
                add({engine, view, absolute(source, engine), true});
            else if (loader && !loader->rootObjects().isEmpty())
                for (QObject *root : loader->rootObjects())
                    add({engine, root, qmlContext(root)->baseUrl(), false});
            else if (!window->QObject::parent() && !window->transientParent())
                ++otherWindows;
        }
    }

    void add(const Root &root) {
        for (const Root &known : all)
            if (known.target == root.target)
                return;
        all.push_back(root);
        importPaths += root.engine->importPathList();
    }
};

QJsonArray builtInSources() {
    QJsonArray found;
    const QStringList patterns = QStringLiteral("*.qml *.js *.mjs").split(QLatin1Char(' '));
    for (QDirIterator paths(QStringLiteral(":"), patterns, QDir::Files, QDirIterator::Subdirectories);
         paths.hasNext();) {
        const QString path = paths.next();
        QFile file(path);
        if (path.startsWith(QLatin1String(":/qt-project.org/")) || path.contains(QLatin1String("/+qtmcp")) ||
            !file.open(QIODevice::ReadOnly))
            continue;
        const QByteArray data = file.readAll();
        QCryptographicHash hash(QCryptographicHash::Sha256);
        file.seek(0);
        hash.addData(&file);
        Fields resource;
        resource.add("path", path.mid(1)).add("sha256", QString::fromLatin1(hash.result().toHex()));
        found.append(resource.add("head", QString::fromUtf8(data.left(headBytes))).json);
    }
    return found;
}

/// The edited files are resources in folders of the selector's name, and so win over precompiled code too.
void selectEdited(QQmlEngine *engine, const QString &name) {
    if (name.isEmpty())
        return;
    QQmlFileSelector *selector = nullptr;
    for (QObject *child : engine->children())
        selector = selector ? selector : qobject_cast<QQmlFileSelector *>(child);
    selector = selector ? selector : new QQmlFileSelector(engine, engine);
    QStringList names{name};
    for (const QString &other : selector->selector()->extraSelectors())
        if (!other.startsWith(selectorPrefix))
            names.append(other);
    selector->setExtraSelectors(names);
}

QJsonArray compileErrors(const Params &params) {
    if (params.has("resources") && !QResource::registerResource(params.text("resources")))
        fail("INVALID_ARGUMENT", "Qt cannot read the file of resources.");
    // An engine of its own leaves the application's cache of components as it is.
    QQmlEngine engine;
    engine.setImportPathList(Roots().importPaths);
    selectEdited(&engine, params.text("selector"));
    QJsonArray errors;
    for (const QString &url : params.texts("urls")) {
        QQmlComponent component(&engine);
        if (url.endsWith(QLatin1String(".qml"), Qt::CaseInsensitive))
            component.loadUrl(QUrl(url));
        else
            component.setData(
                QStringLiteral("import QtQml 2.0\nimport \"%1\" as Script\nQtObject {}").arg(url).toUtf8(),
                QUrl(url + QLatin1String(".qml")));
        for (const QQmlError &error : component.errors()) {
            Fields problem;
            problem.add("file", error.url().toString()).add("line", error.line());
            errors.append(problem.add("message", error.description()).json);
        }
    }
    return errors;
}

bool loadAgain(const Root &root) {
    if (root.isView) {
        root.target->setProperty("source", root.url);
        return root.target->property("status").toInt() != QQmlComponent::Error;
    }
    auto *const engine = static_cast<QQmlApplicationEngine *>(root.engine);
    const auto count = engine->rootObjects().size();
    // Many programs quit when the engine tells them that a load failed.
    const bool wasBlocked = engine->blockSignals(true);
    engine->load(root.url);
    engine->blockSignals(wasBlocked);
    if (engine->rootObjects().size() == count)
        return false;
    Q_EMIT engine->objectCreated(engine->rootObjects().constLast(), root.url);
    // The `qml` program puts a window around a root that is an item.
    QObject *const parent = root.target->parent();
    QObject *const old = parent && parent->isWindowType() ? parent : root.target.data();
    if (old->isWindowType())
        old->setProperty("visible", false);
    old->deleteLater();
    return true;
}

void reload(const QString &selector, Task &task) {
    const Roots roots;
    for (const Root &root : roots.all) {
        selectEdited(root.engine, selector);
        root.engine->clearComponentCache();
    }
    QJsonArray failed;
    bool emptied = false;
    for (const Root &root : roots.all) {
        if (!root.target || loadAgain(root))
            continue;
        failed.append(root.url.toString());
        emptied |= root.isView;
    }
    task.result = Fields().add("failed", failed).add("emptied", emptied).json;
}

} // namespace

void runReloadMethod(const QString &method, const Params &params, Task &task) {
    if (method == QLatin1String("check_qml"))
        return void(task.result = compileErrors(params));
    if (method == QLatin1String("reload_qml"))
        return task.call([selector = params.text("selector"), &task] { reload(selector, task); });
    const Roots roots;
    QJsonArray urls;
    for (const Root &root : roots.all)
        urls.append(root.url.toString());
    Fields sources;
    sources.add("roots", urls).add("other_windows", roots.otherWindows).add("resources", builtInSources());
    task.result = sources.add("import_paths", QJsonArray::fromStringList(roots.importPaths)).json;
}

} // namespace qtmcp
