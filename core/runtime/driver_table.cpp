#include "runtime/driver_table.h"

#include "model/finding.h"
#include "model/text.h"
#include "os/system.h"

#include <fmt/core.h>
#include <map>

namespace clyde::runtime {
namespace {

/// PoCL 7 may load a value again after a barrier, rather than keep it.
constexpr const char* poclsReloading = "POCL_PREGION_VALUE_REMAT";

DriverTraits knownTraitsOf(std::string_view platform, bool isCpu)
{
    if (platform == "Portable Computing Language")
        return {.nickname = "pocl",
                .runsGroupsSerially = isCpu,
                .dislikesConditionalBarriers = isCpu,
                .compilesBranchesSlowly = isCpu,
                .optimiserMayCrash = isCpu,
                .compilesAtFirstLaunch = true,
                .writesHostMemory = isCpu,
                .unsoundOptimisation = poclsReloading,
                .renamingPrefix = "_cl_"};
    if (platform == "rusticl" && isCpu)
        return {.understatesGroupLimit = true,
                .storesWholeVectors = true,
                .writesHostMemory = true,
                .loopLimit = 65535};
    if (platform.starts_with("Intel") && isCpu)
        return {.vectorisesChecksSlowly = true, .writesHostMemory = true};
    if (platform.starts_with("NVIDIA"))
        return {.understatesGroupLimit = true,
                .storesWholeVectors = true,
                .pinsHostBuffers = true,
                .registersOption = "-cl-nv-verbose"};
    if (platform == "Oclgrind")
        return {.isSimulator = true, .takesClearedForUnset = true};
    return {};
}

void applySetting(const std::string& setting, DriverTraits& traits)
{
    static const std::map<std::string, bool DriverTraits::*> switches{
        {"runsGroupsSerially", &DriverTraits::runsGroupsSerially},
        {"dislikesConditionalBarriers", &DriverTraits::dislikesConditionalBarriers},
        {"compilesBranchesSlowly", &DriverTraits::compilesBranchesSlowly},
        {"vectorisesChecksSlowly", &DriverTraits::vectorisesChecksSlowly},
        {"optimiserMayCrash", &DriverTraits::optimiserMayCrash},
        {"compilesAtFirstLaunch", &DriverTraits::compilesAtFirstLaunch},
        {"understatesGroupLimit", &DriverTraits::understatesGroupLimit},
        {"storesWholeVectors", &DriverTraits::storesWholeVectors},
        {"lacksWideAtomics", &DriverTraits::lacksWideAtomics},
        {"takesClearedForUnset", &DriverTraits::takesClearedForUnset},
        {"writesHostMemory", &DriverTraits::writesHostMemory},
        {"pinsHostBuffers", &DriverTraits::pinsHostBuffers},
    };
    for (const auto& [name, trait] : switches) {
        if (setting == name + "=0" || setting == name + "=1") {
            traits.*trait = setting.ends_with('1');
            return;
        }
    }
    const auto names = mapped(switches, [](const auto& entry) { return entry.first; });
    throw Refusal(fmt::format("CLYDE_DRIVER_TRAITS has `{}`. Write NAME=0 or NAME=1, for {}",
                              setting, listInWords(names, "or")));
}

} // namespace

std::vector<std::string> unsoundOptimisations()
{
    return {poclsReloading};
}

DriverTraits driverTraitsOf(std::string_view platform, bool isCpu, std::string_view extensions)
{
    DriverTraits traits = knownTraitsOf(platform, isCpu);
    traits.lacksWideAtomics = !contains(extensions, "cl_khr_int64_base_atomics");
    for (const std::string& setting : split(os::environmentVariable("CLYDE_DRIVER_TRAITS"), ','))
        if (!setting.empty())
            applySetting(setting, traits);
    return traits;
}

} // namespace clyde::runtime
