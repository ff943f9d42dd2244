// Paints, emits signals and replaces a widget on every tick.
#include <QApplication>
#include <QLabel>
#include <QProgressBar>
#include <QTimer>

int main(int argc, char **argv) {
    QApplication app(argc, argv);
    QProgressBar bar;
    QTimer timer;
    QLabel *label = nullptr;
    QObject::connect(&timer, &QTimer::timeout, [&] {
        bar.setValue((bar.value() + 1) % 100);
        delete label;
        label = new QLabel(bar.text(), &bar);
        label->show();
    });
    timer.start(16);
    bar.show();
    return app.exec();
}
