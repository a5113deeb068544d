#include "hosts/check/twin_builds.h"

#include "protocol/stored_binary.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

/// In seconds.
constexpr double usualLimit = 60;

} // namespace

TwinBuilds::TwinBuilds(const CheckRequest& request, const TwinSource& source,
                       ProgramFindings& findings, const os::StopSignal& stop)
    : request_(request), source_(source), findings_(findings), stop_(stop),
      teller_([this] { tellOfSlowOnes(); })
{
}

TwinBuilds::~TwinBuilds()
{
    std::unique_lock lock(mutex_);
    isOver_ = true;
    lock.unlock();
    hasEnded_.notify_one();
    teller_.join();
}

void TwinBuilds::tellOfSlowOnes()
{
    std::unique_lock lock(mutex_);
    while (!hasEnded_.wait_for(lock, std::chrono::milliseconds(250), [this] { return isOver_; })) {
        if (const std::unique_lock idle(building_, std::try_to_lock);
            idle && Clock::now() > lastUsed_ + std::chrono::seconds(5))
            pool_.reset();
        for (auto& [twin, build] : running_) {
            if (Clock::now() < build.nextNotice)
                continue;
            build.nextNotice += std::chrono::seconds(15);
            findings_.notify(fmt::format(
                "building `{}` with the checks, for {} s so far", build.kernel,
                std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - build.start)
                    .count()));
        }
    }
}

std::string TwinBuilds::buildInWorker(const LaunchedKernel& kernel, const CheckedTwin& twin)
{
    const double limit = request_.buildTimeLimit.value_or(usualLimit);
    try {
        if (!pool_)
            pool_.emplace(stop_);
        const std::vector<Device>& devices = pool_->list().devices;
        const auto device = std::ranges::find_if(devices, [&](const Device& each) {
            return each.name == kernel.device.name && each.platform == kernel.device.platform;
        });
        if (device == devices.end())
            return {};
        WorkerClient& worker = pool_->workerFor(*device);
        const Clock::time_point start = Clock::now();
        const protocol::Built built =
            worker.call(protocol::Build{twin.offer.source, kernel.offer.options + " -w"}, limit);
        const double left = limit - std::chrono::duration<double>(Clock::now() - start).count();
        // PoCL does most of its work only now.
        if (built.program != 0)
            protocol::storeBinary(
                protocol::LayerSettings{.cache = programCacheFolder()}.binaryOfTwin(twin.offer.id),
                worker.call(protocol::DescribeProgram{built.program, false}, std::max(left, 1e-3))
                    .binary);
    } catch (const os::TimedOut&) {
        pool_.reset();
        return fmt::format("its build with the checks took more than {} s. Raise --build-timeout, "
                           "or use fewer checks",
                           limit);
    } catch (const WorkerDied& death) {
        return fmt::format("the driver's compiler crashed over it with the checks added ({})",
                           death.what());
    } catch (const os::Stopped&) {
        throw;
    } catch (const std::exception&) {
        // The program may have the device to itself. Then it builds the twin too.
        return {};
    }
    return {};
}

protocol::BuildPrepared TwinBuilds::answer(const protocol::PrepareBuild& request)
{
    const LaunchedKernel& kernel = source_.kernel(request.kernel);
    const CheckedTwin& twin = source_.twin(request.twin);
    const std::string& name = kernel.offer.signature.name;
    std::unique_lock lock(mutex_);
    running_.emplace(request.twin,
                     Build{name, Clock::now(), Clock::now() + std::chrono::seconds(3)});
    lock.unlock();
    if (!twin.mayBuildSlowly && request_.buildTimeLimit.value_or(usualLimit) >= usualLimit)
        return {};

    const std::lock_guard building(building_);
    // After one twin has taken too long, the kernel's others would too.
    std::string& problem = problems_[request.kernel];
    if (problem.empty()) {
        problem = buildInWorker(kernel, twin);
        if (!problem.empty())
            findings_.notify(fmt::format("`{}` runs unchecked, because {}", name, problem));
    }
    lastUsed_ = Clock::now();
    if (!problem.empty())
        end(request.twin);
    return {problem};
}

void TwinBuilds::end(const std::string& twin)
{
    const std::lock_guard lock(mutex_);
    running_.erase(twin);
}

} // namespace clyde
