// Buttons that freeze the window in different ways, and one that does not. Each shows how long it took.
// g++ -g -fPIC stutters.cpp $(pkg-config --cflags --libs Qt6Widgets)
#include <QApplication>
#include <QElapsedTimer>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QVBoxLayout>
#include <ctime>
#include <thread>
#include <unistd.h>

volatile unsigned result;

void addSquares() {
    for (unsigned number = 0; number < 100'000'000; ++number)
        result = result % 1009 + number * number;
}

void waitForServer() {
    result = usleep(400'000);
}

void waitForWorker() {
    std::thread worker(usleep, 400'000);
    worker.join();
}

void doLittle() { result = 0; }

void ask() { QMessageBox::question(nullptr, "Question", "Go on?"); }

int main(int argc, char **argv) {
    QApplication app(argc, argv);
    QWidget window;
    window.setWindowTitle("Stutters");
    auto *column = new QVBoxLayout(&window);
    auto *status = new QLabel("ready");
    status->setObjectName("status");
    column->addWidget(status);
    const auto addButton = [&](const char *text, void (*work)()) {
        auto *button = new QPushButton(text);
        column->addWidget(button);
        QObject::connect(button, &QPushButton::clicked, [=] {
            QElapsedTimer timer;
            timer.start();
            const std::clock_t start = std::clock();
            work();
            const long cpu = (std::clock() - start) * 1000 / CLOCKS_PER_SEC;
            status->setText(QString("took %1 ms, %2 ms of CPU").arg(timer.elapsed()).arg(cpu));
        });
    };
    addButton("Loop", addSquares);
    addButton("Sleep", waitForServer);
    addButton("Join", waitForWorker);
    addButton("Clean", doLittle);
    addButton("Ask", ask);
    window.show();
    return app.exec();
}
