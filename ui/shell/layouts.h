#pragma once

#include <QObject>
#include <array>

class QAction;
class QMainWindow;
class QSettings;

namespace clyde::ui {

struct Panels;

/// The arrangements of the docks for editing, debugging and profiling. Each keeps what the user
/// has made of it, and its panels keep their shares of a window that changes its size.
class Layouts : public QObject {
    Q_OBJECT

public:
    enum Kind { Edit, Debug, Profile };

    /// Puts the docks into the window.
    Layouts(QMainWindow& window, const Panels& panels);

    Kind current() const { return current_; }
    void choose(Kind kind);
    /// All three.
    void reset();
    /// One for each kind.
    QList<QAction*> actions() const { return actions_; }

    void restore(const QSettings& settings);
    void save(QSettings& settings);

signals:
    void chosen(clyde::ui::Layouts::Kind kind);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Layout {
        /// Of the width beside the side bar, and of `sharedHeight`.
        double result = 0;
        double report = 0;
        double launch = 0;
        /// Qt's own form; empty until the layout has been left once.
        QByteArray state;
    };

    static std::array<Layout, 3> usualLayouts();
    void arrange();
    void placeDocks();
    int widthBesideSideBar() const;
    /// A tall window's room goes mostly to the code and its result.
    int sharedHeight() const;
    void applyShares();
    void measureShares();

    QMainWindow& window_;
    const Panels& panels_;
    std::array<Layout, 3> layouts_ = usualLayouts();
    Kind current_ = Edit;
    int sideWidth_;
    QList<QAction*> actions_;
};

} // namespace clyde::ui
