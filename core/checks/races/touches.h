#pragma once

#include "checks/races/shadow_plan.h"

namespace clyde::frontend {

/// Writes the calls through which an access reaches its shadow: see race_touch.cl.
class Touches {
public:
    Touches(Rewriting& rewriting, const ShadowPlan& plan)
        : rewriting_(rewriting), edits_(rewriting.edits), plan_(plan)
    {
    }

    /// Defines the bits of an access's mode on the device.
    void defineModes();
    /// For any access but a copy's.
    void watch(const SharedAccess& shared);

    /// Those of `__clyde_touch`, up to the path. `moreMode` is an expression for further bits.
    std::string argumentsOf(const SharedAccess& shared, const SharedAccess::Target& target,
                            const std::string& moreMode) const;
    /// Evaluates `touch` in `user`, and records what it comes to. The text ends with a comma.
    std::string withReports(const SharedAccess& shared, const SharedAccess::Target& target,
                            const std::string& touch, const Node& user, const Function& function);

private:
    std::string scopeOf(const SharedAccess& shared);
    std::string storedBy(const SharedAccess& shared, const SharedAccess::Piece& piece);
    std::string addressIn(const SharedAccess& shared, const ShadowedObject& object);
    std::string touchesOf(const SharedAccess& shared, const std::string& writesIf);

    Rewriting& rewriting_;
    Edits& edits_;
    const ShadowPlan& plan_;
};

/// The name of a kind of access in the device's code.
std::string kindOnDevice(bool isAtomic, bool writes);

} // namespace clyde::frontend
