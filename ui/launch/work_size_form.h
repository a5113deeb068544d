#pragma once

#include <QWidget>
#include <array>

class QBoxLayout;
class QLabel;
class QLineEdit;

namespace clyde {
struct Finding;
}

namespace clyde::ui {

class LaunchDocument;

/// The global size, local size and offset of the chosen step, with what is wrong and its fixes.
class WorkSizeForm : public QWidget {
    Q_OBJECT
public:
    explicit WorkSizeForm(LaunchDocument& document);

private:
    void refresh();
    void showFields();
    void showProblem(const Finding* problem);
    void commit(std::size_t row);

    LaunchDocument& document_;
    /// By row, then by axis.
    std::array<std::array<QLineEdit*, 3>, 3> fields_{};
    QLineEdit* repeat_;
    QLabel* message_;
    QBoxLayout* fixes_;
};

} // namespace clyde::ui
