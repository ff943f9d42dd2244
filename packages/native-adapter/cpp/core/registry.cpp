#include "registry.h"

#include "errors.h"

#include <QtCore/QPointer>
#include <QtCore/QRandomGenerator>
#include <unordered_map>

namespace qtmcp {
namespace {

constexpr size_t firstSweepAt = 1024;

struct Registry {
    // A program that replaces itself with exec keeps its pid, but must not repeat its keys.
    const QString prefix = QStringLiteral("native:%1.").arg(QRandomGenerator::system()->bounded(1 << 24), 0, 16);
    std::unordered_map<qint64, QPointer<QObject>> objects;
    std::unordered_map<QObject *, qint64> numbers;
    size_t sweepAt = firstSweepAt;

    void forgetDestroyed() {
        numbers.clear();
        for (auto each = objects.begin(); each != objects.end();) {
            if (each->second)
                numbers[each->second] = each->first;
            each = each->second ? std::next(each) : objects.erase(each);
        }
        sweepAt = qMax(firstSweepAt, 2 * objects.size());
    }
};

Registry &registry() {
    static Registry *const instance = new Registry;
    return *instance;
}

} // namespace

qint64 nextNumber() {
    static qint64 last = 0;
    return ++last;
}

QString keyPrefix() { return registry().prefix; }

QString keyOf(QObject *object) {
    Registry &known = registry();
    if (known.objects.size() >= known.sweepAt)
        known.forgetDestroyed();
    qint64 &number = known.numbers[object];
    // Another object may have lived at this address.
    if (number == 0 || !known.objects[number]) {
        number = nextNumber();
        known.objects[number] = object;
    }
    return known.prefix + QString::number(number);
}

QObject *findOwner(const QString &key) {
    const Registry &known = registry();
    if (!key.startsWith(known.prefix))
        return nullptr;
    const auto found = known.objects.find(key.mid(known.prefix.size()).section(QLatin1Char('/'), 0, 0).toLongLong());
    return found == known.objects.end() ? nullptr : found->second.data();
}

QObject *ownerOf(const QString &key) {
    QObject *owner = findOwner(key);
    if (!owner)
        failGone();
    return owner;
}

} // namespace qtmcp
