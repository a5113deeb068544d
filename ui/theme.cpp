#include "ui/theme.h"

#include <QApplication>
#include <QFileInfo>
#include <QFontDatabase>
#include <QLabel>
#include <QMessageBox>
#include <QPainter>

namespace clyde::ui {

QIcon iconFor(Symbol symbol)
{
    QPixmap pixmap(64, 64);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    const auto fill = [&](const QColor& color) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
    };
    const auto stroke = [&](const QList<QLine>& lines) {
        painter.setPen(QPen(Qt::white, 7, Qt::SolidLine, Qt::RoundCap));
        painter.drawLines(lines);
    };
    const QColor green(0x2E, 0x9E, 0x4F);
    const QRect disc(6, 6, 52, 52);
    switch (symbol) {
    case Symbol::Run:
        fill(green);
        painter.drawPolygon(QPolygon({{14, 8}, {56, 32}, {14, 56}}));
        break;
    case Symbol::Stop:
        fill(errorColor());
        painter.drawRoundedRect(12, 12, 40, 40, 5, 5);
        break;
    case Symbol::Error:
        fill(errorColor());
        painter.drawEllipse(disc);
        stroke({{22, 22, 42, 42}, {22, 42, 42, 22}});
        break;
    case Symbol::Warning:
        fill(QColor(0xD9, 0x8E, 0x04));
        painter.drawPolygon(QPolygon({{32, 4}, {62, 58}, {2, 58}}));
        stroke({{32, 24, 32, 38}, {32, 49, 32, 50}});
        break;
    case Symbol::Passed:
        fill(green);
        painter.drawEllipse(disc);
        stroke({{19, 33, 28, 42}, {28, 42, 45, 23}});
        break;
    case Symbol::Note:
        fill(QColor(0x5B, 0x7F, 0xA6));
        painter.drawEllipse(disc);
        stroke({{32, 30, 32, 45}, {32, 18, 32, 19}});
        break;
    }
    painter.end();
    return {pixmap};
}

QColor errorColor()
{
    return {0xC9, 0x30, 0x2C};
}

QColor dimColor()
{
    return {0x74, 0x79, 0x80};
}

QFont codeFont()
{
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

QLabel* makePlainLabel(const QString& text, QWidget* parent)
{
    auto* label = new QLabel(parent);
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QString plainToolTip(const QString& text)
{
    return text.isEmpty() ? text
                          : "<p style='white-space: pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

void setTextColor(QWidget& widget, const QColor& color)
{
    QPalette palette = widget.palette();
    palette.setColor(QPalette::WindowText, color);
    widget.setPalette(palette);
}

void showProblem(QWidget* parent, const QString& title, const std::string& message)
{
    auto* box =
        new QMessageBox(QMessageBox::Warning, title, toQt(message), QMessageBox::Ok, parent);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

bool askToSave(QWidget* parent, const std::string& path, const std::function<bool()>& save)
{
    QMessageBox box(QMessageBox::Question, QObject::tr("Unsaved changes"),
                    QObject::tr("Save the changes to %1?").arg(QFileInfo(toQt(path)).fileName()),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, parent);
    box.setTextFormat(Qt::PlainText);
    const int answer = box.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

QString toQt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

} // namespace clyde::ui
