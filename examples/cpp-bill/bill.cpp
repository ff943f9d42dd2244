// Splits a bill, in Qt Widgets. "Add voucher" crashes on purpose when the code is unknown.
#include <QApplication>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

struct Voucher {
    QString code;
    int cents;
};

static const Voucher *findVoucher(const QString &code)
{
    static const Voucher welcome{"WELCOME", 1000};
    return code == welcome.code ? &welcome : nullptr;
}

static QString shareOf(int billCents, int tipPercent, int guests)
{
    const int totalCents = billCents + billCents * tipPercent / 100;
    const int shareCents = (totalCents + guests - 1) / guests;
    const QString share = QString("$%1 each").arg(shareCents / 100.0, 0, 'f', 2);
    return share;
}

class BillWindow : public QWidget
{
public:
    BillWindow()
    {
        setWindowTitle("Split the bill");
        setObjectName("bill");
        resize(400, 440);
        m_share->setObjectName("share");
        m_share->setAlignment(Qt::AlignCenter);
        auto *heading = new QLabel("Dinner");
        heading->setObjectName("heading");
        auto *voucher = new QPushButton("Add voucher");
        auto *split = new QPushButton("Split");
        split->setObjectName("split");
        connect(voucher, &QPushButton::clicked, this, &BillWindow::addVoucher);
        connect(split, &QPushButton::clicked, this, &BillWindow::showShare);

        auto *form = new QFormLayout(this);
        form->setContentsMargins(24, 20, 24, 20);
        form->setSpacing(10);
        form->addRow(heading);
        form->addRow("Bill ($)", m_bill);
        form->addRow("Tip (%)", m_tip);
        form->addRow("Guests", m_guests);
        form->addRow("Voucher", m_code);
        form->addRow(m_share);
        form->addRow(voucher, split);
        showShare();
    }

private:
    static QSpinBox *numberBox(int minimum, int value)
    {
        auto *box = new QSpinBox;
        box->setRange(minimum, 9999);
        box->setValue(value);
        box->setButtonSymbols(QAbstractSpinBox::NoButtons);
        return box;
    }

    void showShare()
    {
        m_share->setText(shareOf(m_bill->value() * 100 - m_discountCents, m_tip->value(), m_guests->value()));
    }

    void addVoucher()
    {
        const QString code = m_code->text();
        const Voucher *voucher = findVoucher(code);
        m_discountCents = voucher->cents;
        showShare();
    }

    QSpinBox *m_bill = numberBox(0, 120);
    QSpinBox *m_tip = numberBox(0, 15);
    QSpinBox *m_guests = numberBox(1, 4);
    QLineEdit *m_code = new QLineEdit;
    QLabel *m_share = new QLabel;
    int m_discountCents = 0;
};

int main(int argc, char *argv[])
{
    QApplication app(argc, argv);
    app.setStyleSheet(R"(
        QWidget { font-size: 14px; color: #292524; }
        QWidget#bill { background: #fdf8f0; }
        QLabel#heading { font-size: 24px; font-weight: bold; }
        QLabel#share { background: #134e4a; color: white; font-size: 30px; border-radius: 10px; min-height: 100px; }
        QSpinBox, QLineEdit, QPushButton { background: white; border: 1px solid #ddd3c3; border-radius: 8px; padding: 8px 10px; }
        QPushButton#split { background: #0f766e; border: none; color: white; font-weight: bold; outline: none; }
    )");
    BillWindow window;
    window.show();
    return app.exec();
}
