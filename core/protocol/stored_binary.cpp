#include "protocol/stored_binary.h"

#include "model/finding.h"
#include "model/text.h"
#include "os/files.h"

namespace clyde::protocol {

void storeBinary(const std::string& path, const std::string& binary)
{
    try {
        os::writeFileUnsynced(path, fingerprint(binary) + binary);
    } catch (const Refusal&) {
        return;
    }
}

std::string loadBinary(const std::string& path)
{
    try {
        const std::string stored = os::readBytes(path);
        std::string binary = stored.substr(std::min(stored.size(), fingerprint("").size()));
        return stored.starts_with(fingerprint(binary)) ? binary : "";
    } catch (const Refusal&) {
        return {};
    }
}

} // namespace clyde::protocol
