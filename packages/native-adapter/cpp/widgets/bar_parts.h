// Tabs, menu entries and header sections.
#pragma once

#include "element.h"

class QAction;
class QHeaderView;
class QTabBar;

namespace qtmcp {

ElementPtr tabAt(QTabBar *bar, int index);
Elements tabsOf(QTabBar *bar);
/// Of a menu or menu bar.
Elements itemsOf(QWidget *menu);
/// Column headers only: those of rows are mostly numbers.
Elements sectionsOf(QHeaderView *header);

QString actionText(const QAction *action);
void actionDetails(const QAction *action, Fields &fields);

} // namespace qtmcp
