// As many rows of a label, a field and a button as the argument says.
#include <QtWidgets>

int main(int argc, char **argv)
{
    QApplication application(argc, argv);
    auto *page = new QWidget;
    auto *grid = new QGridLayout(page);
    for (int row = 0; row < atoi(argv[argc - 1]); ++row) {
        grid->addWidget(new QLabel(QString("Name %1").arg(row)), row, 0);
        grid->addWidget(new QLineEdit, row, 1);
        grid->addWidget(new QPushButton(QString("Save %1").arg(row)), row, 2);
    }
    QScrollArea area;
    area.setWidget(page);
    area.show();
    return application.exec();
}
