// Frames: a 4-byte big-endian length, then that many bytes of UTF-8 JSON.
#pragma once

#include "socket.h"

#include <QtCore/QJsonObject>
#include <optional>

namespace qtmcp {

constexpr int maxFrameBytes = 16 * 1024 * 1024;

QByteArray encodeFrame(const QJsonObject &message);
/// Nothing once the peer has left. Throws `BridgeError` when the stream can no longer be trusted.
std::optional<QJsonObject> readFrame(const Socket &peer, int limit = maxFrameBytes);

} // namespace qtmcp
