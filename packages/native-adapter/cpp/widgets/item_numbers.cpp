#include "item_numbers.h"

#include "../core/errors.h"
#include "../core/registry.h"

#include <list>
#include <unordered_map>

namespace qtmcp {
namespace {

constexpr size_t indexesKept = 3000;

struct Numbered {
    QPersistentModelIndex index;
    qint64 number;
};

/// A QObject, so that it can receive signals.
struct Indexes : QObject {
    using Position = std::list<Numbered>::iterator;

    Position forget(Position entry) {
        for (auto each = byHash.find(qHash(entry->index));; ++each) {
            if (each->second == entry) {
                byHash.erase(each);
                return byUse.erase(entry);
            }
        }
    }

    /// The least recently used first.
    std::list<Numbered> byUse;
    /// A persistent index keeps its hash when it moves.
    std::unordered_multimap<size_t, Position> byHash;
};

Indexes &indexes() {
    static Indexes *const instance = new Indexes;
    return *instance;
}

/// Applications' own models often announce any change as layoutChanged, and leave persistent indexes dangling.
void watchLayout(const QAbstractItemModel *model) {
    for (const char *careful : {"QStandardItemModel", "QSortFilterProxyModel", "QStringListModel", "QFileSystemModel",
                                "QListModel", "QTableModel", "QTreeModel"})
        if (model->inherits(careful))
            return;
    QObject::disconnect(model, &QAbstractItemModel::layoutChanged, &indexes(), nullptr);
    QObject::connect(model, &QAbstractItemModel::layoutChanged, &indexes(), [model] {
        for (auto each = indexes().byUse.begin(); each != indexes().byUse.end();)
            each = each->index.model() == model ? indexes().forget(each) : std::next(each);
    });
}

} // namespace

qint64 numberOfIndex(const QModelIndex &index) {
    if (!index.isValid())
        return 0;
    Indexes &known = indexes();
    const QPersistentModelIndex persistent(index);
    for (auto [each, end] = known.byHash.equal_range(qHash(persistent)); each != end; ++each) {
        if (each->second->index == persistent) {
            known.byUse.splice(known.byUse.end(), known.byUse, each->second);
            return each->second->number;
        }
    }
    if (known.byUse.empty() || known.byUse.back().index.model() != index.model())
        watchLayout(index.model());
    known.byUse.push_back({persistent, nextNumber()});
    known.byHash.emplace(qHash(persistent), std::prev(known.byUse.end()));
    return known.byUse.back().number;
}

QModelIndex indexNumbered(const QAbstractItemModel *model, qint64 number) {
    for (auto each = indexes().byUse.rbegin(); each != indexes().byUse.rend(); ++each)
        if (each->number == number && each->index.isValid() && each->index.model() == model)
            return each->index;
    failGone();
}

void forgetOldIndexes() {
    while (indexes().byUse.size() > indexesKept)
        indexes().forget(indexes().byUse.begin());
}

} // namespace qtmcp
