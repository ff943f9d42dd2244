#include "framing.h"

#include "errors.h"

#include <QtCore/QJsonDocument>
#include <QtCore/QtEndian>

namespace qtmcp {
namespace {

constexpr int frameHeaderBytes = 4;
constexpr int chunkBytes = 64 * 1024;

/// The buffer grows with what arrives, so that a header alone reserves nothing.
std::optional<QByteArray> readBytes(const Socket &peer, int count) {
    QByteArray bytes;
    for (int filled = 0; filled < count;) {
        bytes.resize(qMin(count, filled + chunkBytes));
        const int received = peer.receive(bytes.data() + filled, int(bytes.size()) - filled);
        if (received == 0)
            return std::nullopt;
        filled += received;
    }
    return bytes;
}

} // namespace

QByteArray encodeFrame(const QJsonObject &message) {
    const QByteArray payload = QJsonDocument(message).toJson(QJsonDocument::Compact);
    if (payload.size() > maxFrameBytes)
        fail("PROTOCOL_ERROR",
             "Frame too large: the reply has %1 bytes and the limit is %2. "
             "Narrow the request to one element or fewer levels.",
             QString::number(payload.size()), QString::number(maxFrameBytes));
    QByteArray frame(frameHeaderBytes, 0);
    qToBigEndian(quint32(payload.size()), frame.data());
    return frame.append(payload);
}

std::optional<QJsonObject> readFrame(const Socket &peer, int limit) {
    const auto header = readBytes(peer, frameHeaderBytes);
    if (!header)
        return std::nullopt;
    const quint32 length = qFromBigEndian<quint32>(header->constData());
    if (length == 0 || length > quint32(limit))
        fail("PROTOCOL_ERROR", "A frame's length must be from 1 to %1, not %2. Reconnect.", QString::number(limit),
             QString::number(length));
    const auto payload = readBytes(peer, int(length));
    if (!payload)
        return std::nullopt;
    QJsonParseError problem;
    const QJsonDocument message = QJsonDocument::fromJson(*payload, &problem);
    if (problem.error != QJsonParseError::NoError)
        fail("PROTOCOL_ERROR", "The frame is not UTF-8 JSON: error %1 at byte %2. Reconnect.",
             QString::number(problem.error), QString::number(problem.offset));
    if (!message.isObject())
        fail("PROTOCOL_ERROR", "The frame is not a JSON object. Reconnect.");
    return message.object();
}

} // namespace qtmcp
