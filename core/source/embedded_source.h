#pragma once

#include "model/launch.h"
#include "source/code_text.h"
#include "source/string_literals.h"

namespace clyde {

/// By its ending: Python, C or C++.
bool isHostFileName(const std::string& path);

/// The OpenCL C that a host program holds in its strings, as one source.
class EmbeddedSource {
public:
    /// Nothing for a file that is OpenCL C itself. Refuses Python that holds no kernel.
    static std::optional<EmbeddedSource> of(const std::string& path, const std::string& text);

    const std::string& text() const { return source_.text(); }
    /// Moves a place in `text` to the host's file. Other files' places stay.
    Location inHost(const Location& where) const;
    /// Of what the program would fill in and `defines` does not, and of kernels that are left out.
    std::vector<Finding> warnings(const Bindings& defines) const;

private:
    EmbeddedSource(std::string path, const std::string& host, PlacedText source)
        : path_(std::move(path)), host_(host), source_(source.text), placed_(std::move(source))
    {
    }

    std::string path_;
    CodeText host_;
    CodeText source_;
    PlacedText placed_;
    std::vector<std::pair<std::size_t, std::string>> repeatedKernels_;
};

} // namespace clyde
