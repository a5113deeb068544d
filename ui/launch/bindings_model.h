#pragma once

#include "model/launch.h"

#include <QAbstractTableModel>

namespace clyde::ui {

class LaunchDocument;

/// The launch's buffers, variables or defines. The last row adds one; an empty name removes one.
class BindingsModel : public QAbstractTableModel {
    Q_OBJECT
public:
    BindingsModel(LaunchDocument& document, Bindings Launch::*member, QString title,
                  QObject* parent);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

private:
    void refresh();
    void rename(Launch& launch, std::size_t row, const std::string& name) const;

    LaunchDocument& document_;
    Bindings Launch::*member_;
    QString title_;
    Bindings rows_;
    int rowCount_ = 1;
};

QWidget* makeBindingTable(const char* name, LaunchDocument& document, Bindings Launch::*member,
                          const QString& title);

} // namespace clyde::ui
