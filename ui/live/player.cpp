#include "ui/live/player.h"

#include "tasks/timing.h"

namespace clyde::ui {
namespace {

constexpr int pictureMs = 16;
/// A part is kept this short, so that a control or Pause is answered at once.
constexpr double partSeconds = 0.05;
constexpr int restMs = 150;
constexpr int patienceMs = 400;
constexpr std::size_t mostPrinted = 64U << 10U;

} // namespace

Player::Player(SessionThread& session, std::function<std::optional<Launch>()> launch)
    : session_(session), launch_(std::move(launch))
{
    for (const auto& [timer, ms] :
         {std::pair(&pace_, pictureMs), {&rest_, restMs}, {&patience_, patienceMs}}) {
        timer->setSingleShot(true);
        timer->setTimerType(Qt::PreciseTimer);
        timer->setInterval(ms);
    }
    connect(&pace_, &QTimer::timeout, this, &Player::goOn);
    connect(&rest_, &QTimer::timeout, this, &Player::goOn);
    connect(&patience_, &QTimer::timeout, this, [this] {
        // A part that is no longer wanted is ended only now, since that ends the worker too.
        if (!simulation_)
            return session_.stopPlaying();
        isWaiting_ = true;
        emit stateChanged();
    });
}

bool Player::begin(bool isEndless)
{
    if (simulation_ && (isEndless_ || !isEndless))
        return true;
    end();
    edit_ = launch_();
    if (!edit_)
        return false;
    isEndless_ = isEndless;
    simulation_ = std::make_shared<Simulation>(session_.session(), RunOptions(), isEndless);
    totals_ = {};
    return true;
}

void Player::end()
{
    if (!simulation_)
        return;
    if (isBusy_)
        patience_.start();
    // Its last reference may be the job's, which is then the one to free it.
    simulation_.reset();
    isPlaying_ = isBusy_ = isWaiting_ = branches_ = false;
    isSettled_ = true;
    edit_.reset();
    values_.clear();
    target_.reset();
    afterSettling_ = {};
    frame_.reset();
    length_ = 0;
    secondsPerFrame_ = 1;
    printed_.clear();
    emit stateChanged();
}

void Player::play()
{
    isPlaying_ = begin(true);
    findings_.reset();
    goOn();
    emit stateChanged();
}

void Player::pause()
{
    isPlaying_ = false;
    rest_.stop();
    goOn();
    emit stateChanged();
}

void Player::goTo(std::uint64_t frame)
{
    if (!begin(true))
        return;
    target_ = frame;
    pause();
}

void Player::step(bool isForwards)
{
    if (isForwards || frame() > 0)
        goTo(isForwards ? frame() + (hasBegun() && (frame_ || target_) ? 1 : 0) : frame() - 1);
}

void Player::startOver()
{
    if (!begin(true))
        return;
    target_ = 0;
    branches_ = true;
    goOn();
}

void Player::takeEdit()
{
    if (!hasBegun())
        return end();
    if (std::optional<Launch> launch = launch_())
        edit_ = std::move(launch);
    goOn();
}

void Player::move(const Binding& value)
{
    if (!begin(false))
        return;
    setBinding(values_, value.name, value.text);
    goOn();
}

void Player::whenSettled(std::function<void()> action)
{
    afterSettling_ = std::move(action);
    pause();
}

std::optional<Wish> Player::nextWish()
{
    const bool playsOn = isPlaying_ && !target_;
    if (playsOn ? pace_.isActive() : (!target_ && !edit_ && values_.empty()))
        return std::nullopt;
    Wish wish{std::exchange(edit_, std::nullopt), std::exchange(values_, {}),
              std::exchange(branches_, false) || playsOn};
    // After an edit any buffer may be the one to show.
    if (!wish.launch && shownBuffers)
        wish.shown = shownBuffers();
    if (!isEndless_)
        return wish;
    wish.first = playsOn && frame_ ? *frame_ + 1 : frame();
    wish.count = playsOn
                     ? std::clamp<std::uint64_t>(
                           static_cast<std::uint64_t>(partSeconds / secondsPerFrame_), 1, speed_)
                     : 1;
    pace_.start();
    return wish;
}

void Player::goOn()
{
    if (isBusy_)
        return;
    if (simulation_) {
        if (std::optional<Wish> wish = nextWish())
            return submit(std::move(wish));
        if (isPlaying_ || (!isSettled_ && rest_.isActive()))
            return;
        if (!isSettled_)
            return submit(std::nullopt);
    }
    if (const std::function<void()> action = std::exchange(afterSettling_, {}))
        action();
}

/// With no wish, it fetches the buffers that the last one left out.
void Player::submit(std::optional<Wish> wish)
{
    isBusy_ = true;
    patience_.start();
    session_.play([this, simulation = simulation_, wish = std::move(wish)] {
        const auto start = std::chrono::steady_clock::now();
        Moment moment = wish ? simulation->follow(*wish) : simulation->present();
        return [=, this, moment = std::move(moment), seconds = secondsSince(start)] {
            patience_.stop();
            if (simulation == simulation_)
                take(wish, moment, seconds);
        };
    });
}

void Player::noteHistory(const Wish& wish, Moment& moment)
{
    const std::uint64_t frame = moment.report.frames ? moment.report.frames->current : 0;
    if (!frame_ || wish.first != *frame_ + 1)
        printed_.clear();
    printed_ += moment.report.printed;
    printed_.erase(0,
                   printed_.size() - std::min(printed_.size(),
                                              std::max(mostPrinted, moment.report.printed.size())));
    if (wish.branches || wish.launch || !wish.values.empty())
        totals_.dropFrom(moment.hasStartedOver ? 0 : wish.first);
    if (target_ == wish.first || moment.mustPause)
        target_.reset();
    frame_ = frame;
    length_ = moment.length;
    if (moment.hasStartedOver && isEndless_ && wish.first > 0)
        emit said(
            tr("Started over, since the edit changes the buffers, the device or what is checked."));
}

void Player::take(const std::optional<Wish>& wish, Moment moment, double seconds)
{
    isBusy_ = isWaiting_ = false;
    if (!frame_ && moment.length == 0 && moment.report.program.builtSource.empty()) {
        end();
        return emit settled(sharedForWindow(std::move(moment.report)));
    }
    const bool hasPrinted = !moment.report.printed.empty();
    if (wish)
        noteHistory(*wish, moment);
    if (wish && isPlaying_ && !wish->launch)
        secondsPerFrame_ = std::max(seconds / static_cast<double>(wish->count.value_or(1)), 1e-9);
    if (moment.totals)
        totals_.add(std::move(*moment.totals));
    isPlaying_ = isPlaying_ && !moment.mustPause;
    isSettled_ = !isPlaying_ && (!wish || !wish->shown || moment.mustPause);
    if (!isPlaying_ && !afterSettling_ && wish && wish->count.value_or(1) == 1)
        rest_.start();
    moment.report.printed = printed_;
    const SharedReport report = sharedForWindow(std::move(moment.report));
    const bool isAtRest = isSettled_;
    // The device works on the next part while this one is painted.
    if (!isAtRest)
        goOn();
    if (wish && !isBusy_ && !isEndless_)
        session_.play([simulation = simulation_] {
            simulation->getReady();
            return [] {};
        });
    if (wish)
        emit moved(report);
    if (isAtRest) {
        emit settled(report);
    } else if (isPlaying_ && wish && !moment.refusedEdit &&
               (std::exchange(findings_, report->findings.size()) != report->findings.size() ||
                wish->launch || sinceReport_.hasExpired(hasPrinted ? 250 : 1000))) {
        sinceReport_.start();
        emit reported(report);
    }
    if (moment.refusedEdit)
        emit editRefused(sharedForWindow(std::move(*moment.refusedEdit)));
    emit stateChanged();
    goOn();
}

} // namespace clyde::ui
