#include "ui/live/play_bar.h"

#include "model/text.h"
#include "ui/live/player.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QSlider>

namespace clyde::ui {

PlayBar::PlayBar(Player& player)
    : player_(player), frames_(new QSlider(Qt::Horizontal)), frame_(makePlainLabel({})),
      speed_(makeChooser("speed", tr("Frames from one picture to the next"), 5))
{
    setObjectName("playBar");
    QAction* play = addCommand("play", tr("Pla&y"), "Ctrl+Return",
                               [this] { player_.isPlaying() ? player_.pause() : player_.play(); });
    QAction* next =
        addCommand("nextFrame", tr("Next fra&me"), "Alt+.", [this] { player_.step(true); });
    QAction* previous = addCommand("previousFrame", tr("Previ&ous frame"), "Alt+,",
                                   [this] { player_.step(false); });
    QAction* over = addCommand("startOver", tr("Start ov&er"), "Ctrl+Shift+Return",
                               [this] { player_.startOver(); });
    QAction* film = addCommand("saveAnimation", tr("Save the frames as an an&imation…"), "",
                               [this] { emit animationRequested(); });
    const auto buttonOf = [](QAction* action, Symbol symbol) {
        action->setIcon(iconFor(symbol));
        QToolButton* button = makeIconButton("", symbol, action->toolTip());
        button->setObjectName(action->objectName() + "Button");
        button->setDefaultAction(action);
        return button;
    };
    frames_->setObjectName("frameSlider");
    frames_->setAccessibleName(tr("Frame"));
    frame_->setObjectName("frameNumber");
    frame_->setFont(codeFont());
    // Its width must not follow its text, or each frame would lay the window out again.
    frame_->setFixedSize(frame_->fontMetrics().size(0, "0,000,000 "));
    frame_->setAlignment(Qt::AlignCenter);
    speed_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    QBoxLayout* row =
        makeRow({buttonOf(over, Symbol::ContinueBack), buttonOf(previous, Symbol::Previous),
                 buttonOf(play, Symbol::Play), buttonOf(next, Symbol::Next), frames_, frame_,
                 speed_, buttonOf(film, Symbol::Film)},
                4);
    row->setSpacing(2);
    row->setContentsMargins(panelMargin, 0, panelMargin, 0);
    setLayout(row);
    connect(frames_, &QSlider::valueChanged, this,
            [this](int frame) { player_.goTo(static_cast<std::uint64_t>(frame)); });
    connect(speed_, &QComboBox::activated, this, [this] { player_.setSpeed(speed()); });
    connect(&player, &Player::stateChanged, this, &PlayBar::showState);
    followLaunch({});
}

QAction* PlayBar::addCommand(const char* name, const QString& title, const char* keys,
                             const std::function<void()>& command)
{
    QAction* action = commands_.emplace_back(new QAction(title, this));
    action->setObjectName(name);
    action->setShortcut(QKeySequence(keys));
    if (!action->shortcut().isEmpty())
        action->setToolTip(
            QString("%1 (%2)").arg(action->toolTip(), action->shortcut().toString()));
    connect(action, &QAction::triggered, this, command);
    return action;
}

std::uint64_t PlayBar::speed() const
{
    return speed_->currentData().toULongLong();
}

void PlayBar::followLaunch(const Launch& launch)
{
    hasFrames_ = !launch.frames.text.empty();
    const std::uint64_t wanted = std::clamp<std::uint64_t>(launch.view.speed, 1, Player::fastest);
    if (std::exchange(launchsSpeed_, wanted) != wanted) {
        speed_->clear();
        for (const std::uint64_t each :
             std::set<std::uint64_t>{1, 2, 5, 20, 100, 1000, wanted, Player::fastest})
            speed_->addItem(each == Player::fastest ? tr("Fastest") : QString("× %1").arg(each),
                            qulonglong{each});
        speed_->setCurrentIndex(speed_->findData(qulonglong{wanted}));
        player_.setSpeed(wanted);
    }
    showState();
}

void PlayBar::showState()
{
    setVisible(hasFrames_ || player_.hasBegun());
    if (QAction* play = commands_[0]; play->data() != player_.isPlaying()) {
        play->setData(player_.isPlaying());
        play->setText(player_.isPlaying() ? tr("Pause the pla&y") : tr("Pla&y"));
        play->setIconText(player_.isPlaying() ? tr("Pause") : tr("Play"));
        play->setIcon(iconFor(player_.isPlaying() ? Symbol::Pause : Symbol::Play));
        play->setToolTip(tr("Play or pause, frame after frame (Ctrl+Return)"));
    }
    const bool hasFrame = player_.hasBegun() && player_.length() > 0;
    frames_->setEnabled(hasFrame);
    frame_->setText(hasFrame ? toQt(groupedDigits(player_.frame())) : QString());
    if (frames_->isSliderDown())
        return;
    const QSignalBlocker blocker(frames_);
    frames_->setMaximum(hasFrame ? static_cast<int>(player_.length() - 1) : 0);
    frames_->setPageStep(frames_->maximum() / 10 + 1);
    frames_->setValue(static_cast<int>(player_.frame()));
}

} // namespace clyde::ui
