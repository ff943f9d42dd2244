// The files by which a hub finds the bridge. They hold its token, so only the user can read them.
#pragma once

#include <QtCore/QJsonObject>

namespace qtmcp {

/// Where the hub that launched this program expects its files. No other hub looks there.
QString launchFolder();
/// A reader sees all of the content or none.
void replaceFile(const QString &path, const QByteArray &content);

/// This process's files in a folder of records.
class Record {
public:
    /// With no folder, it is the launch's or else the shared one.
    explicit Record(const QString &folder);

    QString path(const char *extension) const;
    void publish(const QJsonObject &fields);
    void withdraw() const;

private:
    const bool isPrivate;
    const QString folder;
    /// The copy of the latest record in the shared folder.
    const QString latest;
    QByteArray content;
};

} // namespace qtmcp
