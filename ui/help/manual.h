#pragma once

#include <QWidget>

class QLineEdit;
class QTreeWidget;

namespace clyde::ui {

class ManualText;

/// The pages of docs/, built into the program, with their contents and a search.
class Manual final : public QWidget {
public:
    Manual();

private:
    struct Section {
        QString page;
        QString pageTitle;
        QString heading;
        QString text;
    };

    void readPage(const QString& page);
    void listSections();
    QStringList words() const;

    std::vector<Section> sections_;
    QLineEdit* search_;
    QTreeWidget* contents_;
    ManualText* text_;
};

} // namespace clyde::ui
