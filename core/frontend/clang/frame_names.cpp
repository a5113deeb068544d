#include "frontend/clang/frame_names.h"

#include <filesystem>
#include <llvm/DebugInfo/Symbolize/Symbolize.h>

namespace clyde::frontend {

std::vector<HostFrame> framesAt(const std::string& module, std::uint64_t address)
{
    static llvm::symbolize::LLVMSymbolizer symbolizer;
    auto found = symbolizer.symbolizeInlinedCode(
        module, {address, llvm::object::SectionedAddress::UndefSection});
    std::vector<HostFrame> frames;
    for (std::uint32_t i = 0; found && i < found->getNumberOfFrames(); ++i) {
        const llvm::DILineInfo& info = found->getFrame(i);
        frames.push_back(
            {info.FunctionName == llvm::DILineInfo::BadString ? "" : info.FunctionName,
             info.Line == 0 ? "" : std::filesystem::path(info.FileName).lexically_normal().string(),
             info.Line, module});
    }
    llvm::consumeError(found.takeError());
    return frames.empty() ? std::vector<HostFrame>{{.module = module}} : frames;
}

} // namespace clyde::frontend
