#pragma once

#include "host_stack.h"

// Tells `clyde check` of the host's mistakes, each at once, so that a crash loses none. Any thread
// may call these.
namespace clyde::layer {

struct CallNote {
    std::string message;
    HostStack stack;
};

/// What is wrong with a call.
struct Fault {
    std::string cause;
    std::string cure;
    /// The kernel's parameter, if it concerns one.
    std::string parameter;
    std::vector<CallNote> notes;
    Severity severity = Severity::Error;
    /// It has asked for more than the device has, as a program may do to find out how much that is.
    bool isOverLimit = false;
    std::vector<NDRange> fixes;
};

class Failure;

/// One call of the program's.
struct HostCall {
    const char* name = "";
    /// Use `stack()`.
    HostStack taken;
    /// The launch that it makes, or prepares.
    std::string_view kernel;
    std::uint64_t launch = 0;
    /// OpenCL's code, if it must not reach the driver.
    int refusal = 0;
    /// It can only fail, for a reason that has been told.
    bool isExplained = false;
    /// That reason, if it is an earlier call's failure.
    std::shared_ptr<Failure> cause;

    /// Not under a lock, the first time: it may take an interpreter's.
    const HostStack& stack()
    {
        return taken.returnAddresses != nullptr ? taken : taken = currentStack();
    }
};

void report(HostCall& call, const Fault& fault);

/// A mistake that counts only if the program goes on as if nothing were wrong.
class Failure {
public:
    /// `status` is 0 if the driver has not refused the call. One that `countsUnlessMended` needs
    /// nothing to rely on it.
    Failure(HostCall& call, int status, Fault fault, bool countsUnlessMended);

    /// `call` has relied on it, as the note says.
    void ignore(HostCall& call, const std::string& note);
    void mend();
    void weaken() { fault_.severity = Severity::Warning; }

    const Fault& fault() const { return fault_; }
    const HostStack& stack() const { return stack_; }

private:
    std::string message_;
    Fault fault_;
    HostStack stack_;
    std::string kernel_;
    std::uint64_t launch_;
    bool isOpen_;
    bool isIgnored_ = false;
};

/// After each call that has succeeded in making or enqueueing something.
void noteSuccess();

/// For an error that nothing more is known of.
Fault plainFault(int status);

} // namespace clyde::layer
