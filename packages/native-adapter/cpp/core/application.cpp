#include "application.h"

#include "json.h"

#include <QtCore/QFileInfo>
#include <QtGui/QGuiApplication>
#include <QtGui/QScreen>

namespace qtmcp {
namespace {

/// The file that Qt's `qml` runtime shows.
QString qmlEntrypoint() {
    if (!QFileInfo(QCoreApplication::applicationFilePath()).fileName().startsWith(QLatin1String("qml")))
        return {};
    for (const QString &argument : QCoreApplication::arguments())
        if (argument.endsWith(QLatin1String(".qml"), Qt::CaseInsensitive))
            return QFileInfo(argument).absoluteFilePath();
    return {};
}

} // namespace

QString programName() {
    const QString entrypoint = qmlEntrypoint();
    return entrypoint.isEmpty() ? QFileInfo(QCoreApplication::applicationFilePath()).fileName()
                                : QFileInfo(entrypoint).completeBaseName();
}

QJsonObject applicationInfo() {
    QJsonArray screens;
    for (const QScreen *screen : QGuiApplication::screens())
        screens.append(Fields().merge(rectJson(screen->geometry())).add("scale", screen->devicePixelRatio()).json);
    return Fields()
        .add("name", QCoreApplication::applicationName())
        .add("organization", QCoreApplication::organizationName())
        .add("version", QCoreApplication::applicationVersion())
        .add("binding", "Qt")
        .add("qt_version", qVersion())
        .add("platform", QGuiApplication::platformName())
        .add("executable", QCoreApplication::applicationFilePath())
        .add("entrypoint", qmlEntrypoint())
        .add("schema_version", qApp->property("ui_schema_version").toString())
        .add("screens", screens)
        .json;
}

} // namespace qtmcp
