// Rows of a label, a field and a button. The last two arguments: the megabytes of text in an editor, and the rows.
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
    if (const int megabytes = atoi(argv[argc - 2]))
        grid->addWidget(new QPlainTextEdit((QString(999, 'x') + '\n').repeated(megabytes * 1000)), 0, 3, 5, 1);
    QScrollArea area;
    area.setWidget(page);
    area.show();
    return application.exec();
}
