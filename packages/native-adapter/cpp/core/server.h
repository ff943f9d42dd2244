// Accepts clients on loopback and carries their requests to the GUI thread. Nothing here touches a QObject.
#pragma once

#include "request.h"

#include <memory>
#include <vector>

namespace qtmcp {

constexpr const char *protocolName = "pyqt-mcp/1";

/// It lives as long as the process, since its threads do.
class Server {
public:
    /// `wake` is called from other threads when there is a request to take.
    Server(int port, void (*wake)());

    int port() const { return listener.port(); }
    /// The oldest request, if any.
    std::shared_ptr<Request> take();
    /// Closes a forked child's copies of the sockets, and leaves the parent's connections as they are.
    void disown();

    const QString token;

private:
    void accept();
    void serve(Socket peer);
    bool shakeHands(const Socket &peer);
    QByteArray answer(const QJsonObject &message, const Socket &peer);
    QJsonObject run(const Params &message, const Socket &peer);

    const Socket listener;
    void (*const wake)();
    QMutex mutex;
    std::vector<qintptr> peers;
    std::vector<std::shared_ptr<Request>> pending;
};

} // namespace qtmcp
