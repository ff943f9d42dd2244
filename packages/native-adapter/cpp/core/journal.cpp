#include "journal.h"

#include "discovery.h"
#include "errors.h"

#include <QtCore/QDateTime>
#include <QtCore/QJsonDocument>
#include <QtCore/QtEndian>

namespace qtmcp {
namespace {

constexpr int journalHeaderBytes = 8;
constexpr int journalCapacity = 1024 * 1024;

} // namespace

Journal::Journal(const QString &path) : file(path) {
    // Real zeros, since a write to a hole in a mapped file is a SIGBUS on a full disk.
    replaceFile(path, QByteArray(journalHeaderBytes + journalCapacity, 0));
    memory = file.open(QIODevice::ReadWrite) ? file.map(0, file.size()) : nullptr;
    if (!memory)
        fail("INTERNAL_ERROR", "It cannot map %1: %2", path, file.errorString());
}

void Journal::add(QJsonObject entry) {
    const QMutexLocker locked(&mutex);
    entry.insert(QLatin1String("number"), count++);
    entry.insert(QLatin1String("time"), QDateTime::currentMSecsSinceEpoch());
    const QByteArray line = QJsonDocument(entry).toJson(QJsonDocument::Compact).append('\n');
    for (const char byte : line)
        memory[journalHeaderBytes + written++ % journalCapacity] = uchar(byte);
    qToLittleEndian(written, memory);
}

} // namespace qtmcp
