#include "host/leaks.h"

#include "connection.h"
#include "host/objects.h"
#include "os/own_process.h"

namespace clyde::layer {
namespace {

/// Fewer than this from one call are taken to be kept on purpose.
constexpr std::uint64_t leastPile = 20;

void tellLeaks()
{
    std::map<std::tuple<HostStack, ObjectKind, std::uint64_t>, protocol::Leak> piles;
    for (const auto& object : liveObjects()) {
        protocol::Leak& pile = piles[{object->made, object->kind, object->identity}];
        pile.noun = object->noun();
        ++pile.count;
        pile.bytes += object->bytes;
    }
    for (auto& [key, pile] : piles) {
        if (pile.count < leastPile)
            continue;
        pile.release = releaseCallOf(std::get<ObjectKind>(key));
        pile.stack = describe(std::get<HostStack>(key));
        tell(pile);
    }
}

} // namespace

void tellLeaksAtExit()
{
    os::atVeryEnd(tellLeaks);
}

} // namespace clyde::layer
