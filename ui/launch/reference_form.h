#pragma once

#include "ui/jobs/session_thread.h"

#include <QWidget>

class QBoxLayout;
class QCheckBox;
class QComboBox;
class QLineEdit;
class QLabel;

namespace clyde::ui {

class LaunchDocument;

/// The values that a buffer must have after the run, and how near it must come to them.
class ReferenceForm : public QWidget {
    Q_OBJECT

public:
    explicit ReferenceForm(LaunchDocument& document);

    void chooseBuffer(const std::string& name);
    /// For the chosen buffer.
    void askForFile();

private:
    QBoxLayout* makeTolerances();
    void listBuffers();
    void showSource();
    void showVerdict();
    /// Null if the chosen buffer has none.
    const ExpectedBuffer* referenceIn(const Launch& launch) const;
    void setValues(Launch& launch, const std::string& spec) const;

    LaunchDocument& document_;
    std::vector<std::string> names_;
    std::string chosen_;
    QComboBox* buffers_;
    /// In the order of `ExpectedBuffer::Source`.
    QComboBox* source_;
    QLineEdit* values_;
    QWidget* file_;
    QCheckBox* python_;
    QLabel* verdict_;
};

} // namespace clyde::ui
