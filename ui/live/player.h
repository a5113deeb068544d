#pragma once

#include "tasks/simulation.h"
#include "ui/jobs/session_thread.h"

#include <QElapsedTimer>
#include <QTimer>

namespace clyde::ui {

/// Steers a simulation from the window. One part of it is under way at a time; what the user asks
/// meanwhile is gathered into the next, so that nothing queues up.
///
/// With no simulation begun, a control that moves runs the whole launch again.
class Player : public QObject {
    Q_OBJECT

public:
    /// A speed for as many frames as fit between two pictures.
    static constexpr std::uint64_t fastest = 1'000'000;

    /// `launch` gives the launch as it is now, or nothing if it cannot run.
    Player(SessionThread& session, std::function<std::optional<Launch>()> launch);

    /// Playing or paused.
    bool hasBegun() const { return simulation_ && isEndless_; }
    bool isPlaying() const { return isPlaying_; }
    /// It has work under way that the user may want to stop.
    bool isWaiting() const { return isWaiting_; }
    /// The one that is shown, or has been asked for.
    std::uint64_t frame() const { return target_.value_or(frame_.value_or(0)); }
    std::uint64_t length() const { return length_; }
    const TotalsOverFrames& totals() const { return totals_; }
    /// Whose results are on the screen, if they are one's.
    std::shared_ptr<Simulation> simulation() const { return frame_ ? simulation_ : nullptr; }

    void play();
    void pause();
    void goTo(std::uint64_t frame);
    void step(bool isForwards);
    /// From frame 0, with the controls as they are now.
    void startOver();
    /// The launch or its source has changed.
    void takeEdit();
    void move(const Binding& value);
    void setSpeed(std::uint64_t framesPerPicture) { speed_ = framesPerPicture; }
    /// Pauses, and calls `action` once the last frame has been reported.
    void whenSettled(std::function<void()> action);
    /// What is on the screen stays.
    void end();

    std::function<std::vector<std::string>()> shownBuffers;

signals:
    void stateChanged();
    /// With the buffers that are shown.
    void moved(const clyde::ui::SharedReport& report);
    /// While it plays: it has found or printed something, or has taken an edit.
    void reported(const clyde::ui::SharedReport& report);
    /// It has come to rest, and this has all buffers.
    void settled(const clyde::ui::SharedReport& report);
    void editRefused(const clyde::ui::SharedReport& report);
    /// For the status bar.
    void said(const QString& text);

private:
    bool begin(bool isEndless);
    std::optional<Wish> nextWish();
    void goOn();
    void submit(std::optional<Wish> wish);
    void take(const std::optional<Wish>& wish, Moment moment, double seconds);
    void noteHistory(const Wish& wish, Moment& moment);

    SessionThread& session_;
    std::function<std::optional<Launch>()> launch_;
    std::shared_ptr<Simulation> simulation_;
    bool isEndless_ = false;
    bool isPlaying_ = false;
    bool isBusy_ = false;
    bool isWaiting_ = false;
    bool isSettled_ = true;
    std::uint64_t speed_ = 1;
    double secondsPerFrame_ = 1;

    // What the next wish is to bring.
    std::optional<Launch> edit_;
    Bindings values_;
    std::optional<std::uint64_t> target_;
    bool branches_ = false;
    std::function<void()> afterSettling_;

    std::optional<std::uint64_t> frame_;
    std::uint64_t length_ = 0;
    TotalsOverFrames totals_;
    std::string printed_;
    /// As last reported.
    std::optional<std::size_t> findings_;
    QElapsedTimer sinceReport_;
    /// Keeps the pictures to the rate of a screen.
    QTimer pace_;
    QTimer rest_;
    QTimer patience_;
};

} // namespace clyde::ui
