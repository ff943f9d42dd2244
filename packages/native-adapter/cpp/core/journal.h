// A ring of JSON lines in a mapped file. What was written outlives a crash.
#pragma once

#include <QtCore/QFile>
#include <QtCore/QJsonObject>
#include <QtCore/QMutex>

namespace qtmcp {

/// The file is the count of bytes ever written, as 8 little-endian bytes, and then the ring.
class Journal {
public:
    explicit Journal(const QString &path);
    /// From any thread.
    void add(QJsonObject entry);

private:
    QFile file;
    uchar *memory = nullptr;
    QMutex mutex;
    quint64 written = 0;
    qint64 count = 0;
};

} // namespace qtmcp
