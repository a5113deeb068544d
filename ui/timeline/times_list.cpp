#include "ui/timeline/times_list.h"

#include "model/profile.h"
#include "model/text.h"
#include "ui/style/widgets.h"

#include <QHeaderView>
#include <QJsonArray>
#include <QJsonObject>

namespace clyde::ui {
namespace {

enum Role { Kernel = Qt::UserRole, File, Line };

QString countText(const QJsonValue& count)
{
    return toQt(groupedDigits(static_cast<std::uint64_t>(count.toInteger())));
}

} // namespace

TimesList::TimesList()
{
    setObjectName("programTimes");
    setAccessibleName(tr("Where the time goes"));
    setColumnCount(3);
    setHeaderHidden(true);
    setFrameShape(QFrame::NoFrame);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    wrapRows(*this);
    connect(this, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item != nullptr && item->data(0, Kernel).isValid())
            emit kernelChosen(item->data(0, Kernel).toString());
        else if (item != nullptr && item->data(0, File).isValid())
            emit lineChosen(item->data(0, File).toString(), item->data(0, Line).toUInt());
    });
}

QTreeWidgetItem* TimesList::add(const QString& group, const QString& text, const QJsonValue& ms)
{
    QTreeWidgetItem* parent = topLevelItem(topLevelItemCount() - 1);
    if (parent == nullptr || parent->text(0) != group) {
        parent = new QTreeWidgetItem(this, {group});
        QFont bold = font();
        bold.setBold(true);
        parent->setFont(0, bold);
        parent->setExpanded(true);
    }
    auto* item = new QTreeWidgetItem(
        parent,
        {text, ms.isDouble() ? toQt(durationText(ms.toDouble())) : tr("unknown"),
         ms.isDouble() ? QString::number(100 * ms.toDouble() / wallMs_, 'f', 1) + "%" : ""});
    for (const int column : {1, 2})
        item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    return item;
}

void TimesList::showTimes(const QJsonObject& program)
{
    clear();
    wallMs_ = program["wall_ms"].toDouble(1);
    const auto forEach = [&](const char* list,
                             const std::function<void(const QJsonObject&)>& visit) {
        for (const auto entry : program[list].toArray())
            visit(entry.toObject());
    };
    forEach("advice", [&](const QJsonObject& advice) {
        QTreeWidgetItem* item =
            add(tr("What to try, and the time at stake"),
                advice["message"].toString() + ". " + advice["advice"].toString(),
                advice["at_stake_ms"]);
        item->setData(0, File, advice["file"].toString());
        item->setData(0, Line, advice["line"].toInt());
    });
    forEach("kernels", [&](const QJsonObject& kernel) {
        add(tr("Kernels"),
            tr("%1 × %2").arg(countText(kernel["launches"]), kernel["name"].toString()),
            kernel["total_ms"])
            ->setData(0, Kernel, kernel["name"].toString());
    });
    forEach("transfers", [&](const QJsonObject& transfer) {
        const QJsonValue rate = transfer["bytes_per_second"];
        add(tr("Transfers"),
            tr("%1 × %2, %3%4")
                .arg(countText(transfer["count"]), transfer["direction"].toString(),
                     toQt(sizeInWords(static_cast<std::uint64_t>(transfer["bytes"].toInteger()))),
                     rate.isDouble() ? tr(" at %1 GB/s").arg(rate.toDouble() / 1e9, 0, 'g', 3)
                                     : ""),
            transfer["total_ms"]);
    });
    if (program["builds"].toInt() > 0)
        add(tr("The host waits"), tr("%1 × build").arg(countText(program["builds"])),
            program["build_ms"]);
    forEach("waits", [&](const QJsonObject& wait) {
        add(tr("The host waits"),
            tr("%1 × %2").arg(countText(wait["count"]), wait["call"].toString()), wait["total_ms"]);
    });
    forEach("devices", [&](const QJsonObject& device) {
        add(tr("The device is idle"), device["name"].toString(), device["idle_ms"]);
    });
}

} // namespace clyde::ui
