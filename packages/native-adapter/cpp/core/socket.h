// The little that the bridge needs of TCP. Qt Network would be a module that the application may not use.
#pragma once

#include <QtCore/QByteArray>

namespace qtmcp {

class Socket {
public:
    /// On loopback, at a free port if that one is 0 or busy.
    static Socket listen(int port);

    bool isValid() const { return handle != -1; }
    int port() const;
    Socket accept() const;
    /// How long `receive` may wait. 0 is for ever.
    void setTimeout(int seconds) const;
    /// The count of bytes read, or 0 once the peer has left.
    int receive(char *buffer, int size) const;
    bool send(const QByteArray &bytes) const;
    /// Never waits.
    bool hasLeft() const;
    void close() const;

    qintptr handle = -1;
};

} // namespace qtmcp
