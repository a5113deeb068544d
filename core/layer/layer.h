#pragma once

#include "os/launch_tally.h"
#include "protocol/journal.h"

#include <CL/cl_icd.h>

// An ICD loader layer that records a program's launches. The loader puts it between the program
// and every driver, however the program found the loader. It must never change what the program
// computes, prints or is told, and what it cannot record it only notes.
namespace clyde::layer {

/// Never freed, since drivers call back while the program exits.
struct Layer {
    protocol::JournalPaths paths;
    CaptureFilter filter;
    std::shared_ptr<os::LaunchTally> tally;
};

const Layer& layer();

/// The next layer, or the drivers.
inline cl_icd_dispatch driver;

/// Zero if the driver does not tell.
template <typename Value, typename Query, typename Object>
Value infoOf(Query query, Object object, cl_uint name)
{
    Value value{};
    query(object, name, sizeof value, &value, nullptr); // NOLINT(bugprone-sizeof-expression)
    return value;
}

template <typename Query, typename Object>
std::string textInfoOf(Query query, Object object, cl_uint name)
{
    std::size_t size = 0;
    query(object, name, 0, nullptr, &size);
    std::string text(size + 1, '\0');
    query(object, name, size, text.data(), nullptr);
    return text.substr(0, text.find('\0'));
}

/// Empty if all the bytes are zero.
std::string hashOf(std::string_view bytes);

} // namespace clyde::layer
