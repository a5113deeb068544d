#include "checks/deep/announcement.h"
#include "embedded/deepSource.h"
#include "frontend/instrument/pass.h"
#include "frontend/instrument/snippets.h"

namespace clyde::frontend {

/// Oclgrind does the checking.
template <>
void instrument<Pass::Deep>(Rewriting& rewriting)
{
    const std::string text = fmt::format(R"("\{:o}\n")", int{groupAnnouncement});
    for (const Function* kernel : rewriting.launched())
        rewriting.edits.beforeStatement(*kernel->body,
                                        Snippets(embedded::deepSource)("ANNOUNCE_GROUP", text));
}

} // namespace clyde::frontend
