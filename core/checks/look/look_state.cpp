#include "checks/look/look_state.h"

#include "checks/look/asked.h"
#include "embedded/lookSource.h"

#include <fmt/core.h>

namespace clyde::frontend {

void addLookState(Rewriting& rewriting, std::string_view code,
                  const std::function<KernelFrame(const Function&)>& frameOf)
{
    using Hidden = protocol::HiddenArgument::Kind;
    rewriting.addDeviceCode(withLayouts<Ask>(std::string(embedded::lookSource).append(code)));
    passItemState(rewriting, "__clyde_looks", "__clyde_look", [&](const Function& kernel) {
        KernelFrame frame = frameOf ? frameOf(kernel) : KernelFrame();
        std::string start = "__clyde_look->results = __clyde_results; ";
        frame.parameters.push_back({"__global ulong* __clyde_results", {Hidden::Results}});
        for (unsigned i = 0; i < Ask::Size; ++i) {
            frame.parameters.push_back({fmt::format("ulong __clyde_asked{}", i), {Hidden::Own, i}});
            start += fmt::format("__clyde_look->asked[{0}] = __clyde_asked{0}; ", i);
        }
        frame.atStart.insert(0, start);
        return frame;
    });
}

} // namespace clyde::frontend
