#pragma once

#include <QWidget>

class QComboBox;
class QLabel;
class QSlider;

namespace clyde {
struct Launch;
}

namespace clyde::ui {

class Player;

/// Play, pause and step, the frames so far as a slider, and the speed.
class PlayBar : public QWidget {
    Q_OBJECT

public:
    explicit PlayBar(Player& player);

    /// It shows for a launch that has frames, and takes that launch's speed.
    void followLaunch(const Launch& launch);
    /// Play comes first.
    QList<QAction*> commands() const { return commands_; }
    /// Frames from one picture to the next.
    std::uint64_t speed() const;

signals:
    void animationRequested();

private:
    QAction* addCommand(const char* name, const QString& title, const char* keys,
                        const std::function<void()>& command);
    void showState();

    Player& player_;
    QList<QAction*> commands_;
    QSlider* frames_;
    QLabel* frame_;
    QComboBox* speed_;
    bool hasFrames_ = false;
    std::optional<std::uint64_t> launchsSpeed_;
};

} // namespace clyde::ui
