#include "ui/live/recording.h"

#include "ui/style/widgets.h"

#include <QProgressBar>

namespace clyde::ui {
namespace {

constexpr std::uint64_t mostPictures = 300;

} // namespace

Recording::Recording(QWidget* parent, Player& player, std::function<QImage()> snapshot,
                     const std::string& file, std::uint64_t end, std::uint64_t speed)
    : QProgressDialog(tr("Saving the animation…"), tr("Cancel"), 0, static_cast<int>(end), parent),
      player_(player), snapshot_(std::move(snapshot)), file_(file), end_(end),
      step_(std::max((end - 1) / mostPictures + 1, 10 * speed <= end ? speed : 1))
{
    setObjectName("recording");
    setWindowModality(Qt::WindowModal);
    setAttribute(Qt::WA_DeleteOnClose);
    connect(this, &QProgressDialog::canceled, this, &QObject::deleteLater);
    // Queued, so that the panels have drawn the frame.
    connect(&player, &Player::moved, this, &Recording::takePicture, Qt::QueuedConnection);
    connect(
        &player, &Player::stateChanged, this,
        [this] {
            if (!player_.hasBegun())
                close();
        },
        Qt::QueuedConnection);
    show();
    player.goTo(0);
}

void Recording::takePicture(const SharedReport& report)
{
    const bool hasFailed = report->status() != Status::Ok;
    if (!isVisible() || !report->frames || (report->frames->current != wanted_ && !hasFailed))
        return;
    try {
        file_.add(snapshot_());
        if (wanted_ + 1 < end_ && !hasFailed) {
            wanted_ = std::min(wanted_ + step_, end_ - 1);
            findChild<QProgressBar*>()->setValue(static_cast<int>(wanted_));
            return player_.goTo(wanted_);
        }
        file_.finish();
    } catch (const Refusal& refusal) {
        hide();
        showProblem(parentWidget(), tr("Not saved"), refusal.what());
    }
    close();
}

} // namespace clyde::ui
