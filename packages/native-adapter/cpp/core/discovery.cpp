#include "discovery.h"

#include "errors.h"

#include <QtCore/QCoreApplication>
#include <QtCore/QDir>
#include <QtCore/QJsonDocument>
#include <QtCore/QTemporaryFile>
#include <cstdio>

#ifndef Q_OS_WIN
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace qtmcp {
namespace {

/// Whether it is now a real folder of this user's, so that nobody else can have planted what it holds.
bool makeOwnFolder(const QString &path) {
#ifdef Q_OS_WIN
    return QDir().mkpath(path);
#else
    const QByteArray name = QFile::encodeName(path);
    mkdir(name.constData(), 0700);
    struct stat found{};
    return lstat(name.constData(), &found) == 0 && S_ISDIR(found.st_mode) && found.st_uid == getuid();
#endif
}

/// The same choice as the hub's: another user may have taken the plain name in a shared temp folder.
QString sharedFolder() {
    QStringList candidates(QDir::temp().filePath(QStringLiteral("pyqt-runtime-mcp")));
#ifndef Q_OS_WIN
    candidates.append(QStringLiteral("%1-%2").arg(candidates.first(), QString::number(getuid())));
#endif
    for (const QString &path : candidates) {
        const QString records = QDir(path).filePath(QStringLiteral("bridges"));
        if (makeOwnFolder(path) && makeOwnFolder(records))
            return records;
    }
    fail("PERMISSION_DENIED", "No folder of this user's can be made in %1. Set TMPDIR to one that can.",
         QDir::tempPath());
}

} // namespace

QString launchFolder() { return qEnvironmentVariable("QT_MCP_RECORD_DIR"); }

void replaceFile(const QString &path, const QByteArray &content) {
    const QString name = QStringLiteral("%1.XXXXXX.draft").arg(QCoreApplication::applicationPid());
    QTemporaryFile draft(QFileInfo(path).dir().filePath(name));
    if (!draft.open() || draft.write(content) != content.size() || !draft.flush())
        fail("INTERNAL_ERROR", "It cannot write %1: %2", path, draft.errorString());
#ifdef Q_OS_WIN
    QFile::remove(path);
    const bool moved = draft.rename(path);
#else
    const bool moved =
        std::rename(QFile::encodeName(draft.fileName()).constData(), QFile::encodeName(path).constData()) == 0;
#endif
    if (!moved)
        fail("INTERNAL_ERROR", "It cannot replace %1: %2", path, qt_error_string());
    draft.setAutoRemove(false);
}

Record::Record(const QString &given)
    : isPrivate(given.isEmpty() && !launchFolder().isEmpty()), folder(isPrivate         ? launchFolder()
                                                                      : given.isEmpty() ? sharedFolder()
                                                                                        : given),
      latest(QFileInfo(folder).dir().filePath(QStringLiteral("bridge.json"))) {}

QString Record::path(const char *extension) const {
    return QStringLiteral("%1/%2.%3")
        .arg(folder, QString::number(QCoreApplication::applicationPid()), QLatin1String(extension));
}

void Record::publish(const QJsonObject &fields) {
    content = QJsonDocument(fields).toJson(QJsonDocument::Compact);
    if (!isPrivate)
        replaceFile(latest, content);
    replaceFile(path("json"), content);
}

void Record::withdraw() const {
    QFile::remove(path("json"));
    // The launching hub removes its whole folder, once it has read the last of the journal.
    if (isPrivate)
        return;
    QFile::remove(path("logs"));
    QFile copy(latest);
    if (copy.open(QIODevice::ReadOnly) && copy.readAll() == content)
        copy.remove();
}

} // namespace qtmcp
