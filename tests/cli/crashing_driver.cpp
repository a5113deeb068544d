// An OpenCL driver that is broken in the way that real ones are: it crashes when it is first asked
// for anything.
#include <csignal>

extern "C" void* clGetExtensionFunctionAddress(const char* /*name*/)
{
    static_cast<void>(std::raise(SIGSEGV));
    return nullptr;
}
