#pragma once

#include "data/stores/profile_history.h"

#include <QWidget>

class QPlainTextEdit;
class QTreeWidget;

namespace clyde::ui {

/// A kernel file's profiles against the pinned one, and what was changed between two of them.
class HistoryView : public QWidget {
    Q_OBJECT

public:
    HistoryView();
    /// Read when the view is next shown.
    void setSource(const std::string& source);

signals:
    void restoreRequested(const clyde::KeptProfile& profile);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void reload();
    std::vector<const KeptProfile*> selected() const;
    void showDifference();
    void pinSelected();

    std::string source_;
    std::vector<KeptProfile> profiles_;
    QTreeWidget* list_;
    QPlainTextEdit* difference_;
};

} // namespace clyde::ui
