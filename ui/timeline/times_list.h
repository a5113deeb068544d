#pragma once

#include "model/finding.h"

#include <QTreeWidget>

class QJsonObject;

namespace clyde::ui {

/// What to try, and the totals of a program's profile.
class TimesList : public QTreeWidget {
    Q_OBJECT
public:
    TimesList();

    /// The report's `program`.
    void showTimes(const QJsonObject& program);

signals:
    void kernelChosen(const QString& name);
    /// With the file as the report has it.
    void lineChosen(const QString& file, unsigned line);

private:
    QTreeWidgetItem* add(const QString& group, const QString& text, const QJsonValue& ms);

    double wallMs_ = 1;
};

} // namespace clyde::ui
