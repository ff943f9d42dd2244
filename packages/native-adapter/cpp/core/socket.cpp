#include "socket.h"

#ifdef Q_OS_WIN
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <cerrno>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

namespace qtmcp {
namespace {

#ifdef Q_OS_WIN
using NativeSocket = SOCKET;
bool wasInterrupted() { return false; }
#else
using NativeSocket = int;
// A debugger's stop interrupts a call that has a timeout.
bool wasInterrupted() { return errno == EINTR; }
#endif

#ifdef MSG_NOSIGNAL
constexpr int sendFlags = MSG_NOSIGNAL;
#else
constexpr int sendFlags = 0;
#endif

template <typename Value> void setOption(qintptr handle, int level, int name, Value value) {
    setsockopt(NativeSocket(handle), level, name, reinterpret_cast<const char *>(&value), sizeof value);
}

/// A program that the application starts must not keep the bridge's sockets open.
Socket uninherited(NativeSocket handle) {
#ifdef Q_OS_WIN
    SetHandleInformation(HANDLE(handle), HANDLE_FLAG_INHERIT, 0);
#else
    fcntl(handle, F_SETFD, FD_CLOEXEC);
#endif
    return {qintptr(handle)};
}

} // namespace

Socket Socket::listen(int port) {
#ifdef Q_OS_WIN
    WSADATA unused;
    WSAStartup(MAKEWORD(2, 2), &unused);
#endif
    const Socket listener = uninherited(socket(AF_INET, SOCK_STREAM, 0));
#ifndef Q_OS_WIN
    setOption(listener.handle, SOL_SOCKET, SO_REUSEADDR, 1);
#endif
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    address.sin_port = htons(quint16(port));
    if (bind(NativeSocket(listener.handle), reinterpret_cast<sockaddr *>(&address), sizeof address) == 0 &&
        ::listen(NativeSocket(listener.handle), SOMAXCONN) == 0)
        return listener;
    listener.close();
    return port == 0 ? Socket() : listen(0);
}

int Socket::port() const {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    getsockname(NativeSocket(handle), reinterpret_cast<sockaddr *>(&address), &size);
    return ntohs(address.sin_port);
}

Socket Socket::accept() const {
    const Socket peer = uninherited(::accept(NativeSocket(handle), nullptr, nullptr));
    setOption(peer.handle, IPPROTO_TCP, TCP_NODELAY, 1);
#ifdef SO_NOSIGPIPE
    setOption(peer.handle, SOL_SOCKET, SO_NOSIGPIPE, 1);
#endif
    return peer;
}

void Socket::setTimeout(int seconds) const {
#ifdef Q_OS_WIN
    setOption(handle, SOL_SOCKET, SO_RCVTIMEO, DWORD(seconds * 1000));
#else
    setOption(handle, SOL_SOCKET, SO_RCVTIMEO, timeval{seconds, 0});
#endif
}

int Socket::receive(char *buffer, int size) const {
    for (;;) {
        const int count = int(recv(NativeSocket(handle), buffer, size, 0));
        if (count >= 0 || !wasInterrupted())
            return qMax(count, 0);
    }
}

bool Socket::send(const QByteArray &bytes) const {
    for (int sent = 0; sent < bytes.size();) {
        const int count =
            int(::send(NativeSocket(handle), bytes.constData() + sent, int(bytes.size()) - sent, sendFlags));
        if (count < 0 && !wasInterrupted())
            return false;
        sent += qMax(count, 0);
    }
    return true;
}

bool Socket::hasLeft() const {
    pollfd readable{NativeSocket(handle), POLLIN, 0};
#ifdef Q_OS_WIN
    const int ready = WSAPoll(&readable, 1, 0);
#else
    const int ready = poll(&readable, 1, 0);
#endif
    char next = 0;
    return ready > 0 && recv(NativeSocket(handle), &next, 1, MSG_PEEK) <= 0;
}

void Socket::close() const {
#ifdef Q_OS_WIN
    closesocket(NativeSocket(handle));
#else
    ::close(NativeSocket(handle));
#endif
}

} // namespace qtmcp
