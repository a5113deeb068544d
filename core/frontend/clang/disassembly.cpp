#include "frontend/clang/disassembly.h"

#include "model/number.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

namespace clyde::frontend {

std::string disassemble(std::string_view binary)
{
    const std::string_view asText = binary.substr(0, binary.find('\0'));
    // NVIDIA puts a few bytes of its own around the PTX.
    if (const std::size_t version = binary.find("\n.version "); version != std::string_view::npos)
        return std::string(binary.substr(version + 1, binary.find('\0', version) - version - 1));
    if (asText.size() + 1 >= binary.size())
        return std::string(asText);
    const std::size_t start = binary.find("BC\xC0\xDE");
    if (start == std::string_view::npos)
        return {};
    // PoCL's archive has each file's size just before it.
    const std::size_t size =
        binary.starts_with("poclbin") && start >= 4
            ? loadAs<std::uint32_t>(reinterpret_cast<const std::byte*>(&binary[start - 4]))
            : binary.size();
    const std::string bitcode(binary.substr(start, size));
    llvm::LLVMContext context;
    llvm::Expected<std::unique_ptr<llvm::Module>> code =
        llvm::parseBitcodeFile({bitcode, "program"}, context);
    if (!code) {
        llvm::consumeError(code.takeError());
        return {};
    }
    std::string text;
    llvm::raw_string_ostream stream(text);
    (*code)->print(stream, nullptr);
    return text;
}

} // namespace clyde::frontend
