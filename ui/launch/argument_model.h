#pragma once

#include "model/report.h"

#include <QAbstractTableModel>

namespace clyde::ui {

class LaunchDocument;

/// The parameters of the chosen step's kernel, with the argument given or guessed for each.
class ArgumentModel : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column { Name, TypeName, Value, Forms, Columns };

    ArgumentModel(LaunchDocument& document, QObject* parent);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    /// Empty text goes back to the guess.
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

    bool takesBuffer(int row) const;
    /// Null for an argument that the kernel does not take.
    const Parameter* parameterIn(int row) const;
    /// What is wrong with the first argument that cannot be used.
    QString firstProblem() const;
    /// Makes the row's buffer one that other steps can name.
    void share(int row);

private:
    struct Row {
        ArgumentReport argument;
        QString shortType;
        QString fullType;
        bool takesBuffer = false;
    };

    void refresh();

    LaunchDocument& document_;
    std::vector<Row> rows_;
};

} // namespace clyde::ui
