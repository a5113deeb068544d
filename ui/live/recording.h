#pragma once

#include "ui/live/gif_file.h"
#include "ui/live/player.h"

#include <QProgressDialog>

namespace clyde::ui {

/// Goes through a simulation's frames once more, and saves what the view shows as an animation. It
/// ends early at a failure, and then deletes itself.
class Recording : public QProgressDialog {
    Q_OBJECT

public:
    /// Of the frames before `end`, with at least `speed` from one picture to the next. Refuses a
    /// file that cannot be written.
    Recording(QWidget* parent, Player& player, std::function<QImage()> snapshot,
              const std::string& file, std::uint64_t end, std::uint64_t speed);

private:
    void takePicture(const SharedReport& report);

    Player& player_;
    std::function<QImage()> snapshot_;
    GifFile file_;
    std::uint64_t end_;
    std::uint64_t step_;
    std::uint64_t wanted_ = 0;
};

} // namespace clyde::ui
