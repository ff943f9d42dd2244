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
#include <QtQml/QQmlProperty>
#include <QtQuick/QQuickItem>
#include <QtQuick/QQuickWindow>

namespace qtmcp {
namespace {

const QLatin1String selectorPrefix("qtmcp");
const QLatin1String cachedName("qtmcp-cached");
constexpr int headBytes = 2000;

struct Root {
    QQmlEngine *engine;
    /// A view with a `source`, or else a root object of a QQmlApplicationEngine.
    QPointer<QObject> target;
    QUrl url;
    bool isView;
    /// Only of a view.
    QQuickWindow *window = nullptr;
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
            QObject *const view = widget && !widget->isContainer ? widget->widget : window;
            const QUrl source =
                view != window || view->inherits("QQuickView") ? view->property("source").toUrl() : QUrl();
            QQmlEngine *const engine = engineOf(window);
            const auto *loader = qobject_cast<QQmlApplicationEngine *>(engine);
            if (!source.isEmpty())
                add({engine, view, absolute(source, engine), true, window});
            else if (loader && !loader->rootObjects().isEmpty())
                addRootsOf(*loader, engine);
            else if (!window->QObject::parent() && !window->transientParent())
                ++otherWindows;
        }
    }

    void addRootsOf(const QQmlApplicationEngine &loader, QQmlEngine *engine) {
        for (QObject *root : loader.rootObjects())
            if (!root->property(replacedMark).toBool())
                add({engine, root, qmlContext(root)->baseUrl(), false});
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

struct Replacement {
    QString selector;
    /// The URLs of the edited QML files, each after those that it uses.
    QStringList replaced;

    explicit Replacement(const Params &params)
        : selector(params.text("selector")), replaced(params.texts("replaced")) {}
};

void select(QQmlEngine *engine, const QStringList &ours) {
    auto *selector = engine->findChild<QQmlFileSelector *>(QString(), Qt::FindDirectChildrenOnly);
    selector = selector ? selector : new QQmlFileSelector(engine, engine);
    QStringList names;
    for (const QString &other : selector->selector()->extraSelectors())
        if (!other.startsWith(selectorPrefix))
            names.append(other);
    selector->setExtraSelectors(names + ours);
}

/// Puts each edited file into the engine's cache under its original URL, where it stays while its component lives.
/// Returns the errors of the first one that fails. hub/src/reloading/replacement.ts says why they go in one by one.
QList<QQmlError> fillCache(QQmlEngine *engine, const Replacement &replacement) {
    qDeleteAll(engine->findChildren<QObject *>(cachedName, Qt::FindDirectChildrenOnly));
    engine->clearComponentCache();
    QList<QQmlError> errors;
    for (int index = 0; index < replacement.replaced.size() && errors.isEmpty(); ++index) {
        select(engine, {replacement.selector + QLatin1Char('-') + QString::number(index), replacement.selector});
        auto *const component = new QQmlComponent(engine, QUrl(replacement.replaced[index]), engine);
        component->setObjectName(cachedName);
        errors = component->errors();
    }
    if (!replacement.selector.isEmpty())
        select(engine, {replacement.selector});
    return errors;
}

QJsonArray compileErrors(const Params &params) {
    if (params.has("resources") && !QResource::registerResource(params.text("resources")))
        fail("INVALID_ARGUMENT", "Qt cannot read the file of resources.");
    // An engine of its own leaves the application's cache of components as it is.
    QQmlEngine engine;
    engine.setImportPathList(Roots().importPaths);
    QList<QQmlError> errors = fillCache(&engine, Replacement(params));
    for (const QString &url : errors.isEmpty() ? params.texts("urls") : QStringList()) {
        QQmlComponent component(&engine);
        if (url.endsWith(QLatin1String(".qml"), Qt::CaseInsensitive))
            component.loadUrl(QUrl(url));
        else
            component.setData(
                QStringLiteral("import QtQml 2.0\nimport \"%1\" as Script\nQtObject {}").arg(url).toUtf8(),
                QUrl(url + QLatin1String(".qml")));
        errors += component.errors();
    }
    QJsonArray problems;
    for (const QQmlError &error : errors) {
        Fields problem;
        problem.add("file", error.url().toString()).add("line", error.line());
        problems.append(problem.add("message", error.description()).json);
    }
    qDeleteAll(engine.findChildren<QObject *>(cachedName, Qt::FindDirectChildrenOnly));
    return problems;
}

/// Switches off what would act beside its successor. A write through QQmlProperty also removes the binding.
void switchOff(QObject *object) {
    static const char *const switches[][2] = {{"QWindow", "visible"},
                                              {"QQmlTimer", "running"},
                                              {"QQmlConnections", "enabled"},
                                              {"QQuickShortcut", "enabled"},
                                              {"QQuickAbstractAnimation", "running"}};
    for (const auto &[type, property] : switches)
        if (object->inherits(type) && object->property(property).toBool())
            QQmlProperty::write(object, QLatin1String(property), false);
    if (object->isWindowType())
        object->setProperty(replacedMark, true);
}

void keepInactive(QObject *root) {
    root->setProperty(replacedMark, true);
    // A handler of one switch may delete other objects.
    std::vector<QPointer<QObject>> objects{root};
    for (QObject *object : root->findChildren<QObject *>())
        objects.emplace_back(object);
    for (QObject *object : objects)
        if (object)
            switchOff(object);
}

/// Returns an engine's new root, which stands beside the old one, or else the view. Null if it fails.
QObject *loadAgain(const Root &root) {
    if (root.isView) {
        root.target->setProperty("source", root.url);
        return root.target->property("status").toInt() == QQmlComponent::Error ? nullptr : root.target.data();
    }
    auto *const engine = static_cast<QQmlApplicationEngine *>(root.engine);
    const auto count = engine->rootObjects().size();
    // Many programs quit when the engine tells them that a load failed.
    const bool wasBlocked = engine->blockSignals(true);
    engine->load(root.url);
    engine->blockSignals(wasBlocked);
    return engine->rootObjects().size() == count ? nullptr : engine->rootObjects().constLast();
}

void discardRoot(QObject *root) {
    // The `qml` program puts a window around a root that is an item.
    QObject *const outermost = root->parent() && root->parent()->isWindowType() ? root->parent() : root;
    if (outermost->isWindowType())
        outermost->setProperty("visible", false);
    outermost->deleteLater();
}

void reload(const Replacement &replacement, bool keepOld, Task &task) {
    const Roots roots;
    for (const Root &root : roots.all)
        fillCache(root.engine, replacement);
    std::vector<std::pair<Root, QPointer<QObject>>> made;
    QJsonArray failed;
    bool emptied = false;
    // Views come last, since they cannot go back.
    for (const bool isView : {false, true})
        for (const Root &root : roots.all) {
            if (root.isView != isView || !root.target || !failed.isEmpty())
                continue;
            QObject *const fresh = loadAgain(root);
            if (!fresh) {
                failed.append(root.url.toString());
                emptied = isView;
            } else if (!isView)
                made.emplace_back(root, fresh);
        }
    for (const auto &[root, fresh] : made) {
        if (!fresh)
            continue;
        if (!failed.isEmpty()) {
            discardRoot(fresh);
            continue;
        }
        Q_EMIT static_cast<QQmlApplicationEngine *>(root.engine)->objectCreated(fresh, root.url);
        if (root.target)
            keepOld ? keepInactive(root.target) : discardRoot(root.target);
    }
    task.result = Fields().add("failed", failed).add("emptied", emptied).json;
}

QJsonObject describeView(const Root &root) {
    QJsonArray names;
    for (const QObject *item : root.window->contentItem()->childItems())
        for (int index = 0; index < item->metaObject()->propertyCount(); ++index)
            names.append(QString::fromUtf8(item->metaObject()->property(index).name()));
    return Fields().add("url", root.url.toString()).add("properties", names).json;
}

} // namespace

void runReloadMethod(const QString &method, const Params &params, Task &task) {
    if (method == QLatin1String("check_qml"))
        return void(task.result = compileErrors(params));
    if (method == QLatin1String("reload_qml"))
        return task.call([replacement = Replacement(params), keepOld = params.flag("keep_old"), &task] {
            reload(replacement, keepOld, task);
        });
    const Roots roots;
    QJsonArray urls, views;
    for (const Root &root : roots.all) {
        urls.append(root.url.toString());
        if (root.isView)
            views.append(describeView(root));
    }
    Fields sources;
    sources.add("view_roots", views);
    sources.add("roots", urls).add("other_windows", roots.otherWindows).add("resources", builtInSources());
    task.result = sources.add("import_paths", QJsonArray::fromStringList(roots.importPaths)).json;
}

} // namespace qtmcp
