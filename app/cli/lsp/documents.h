#pragma once

#include "cli/lsp/connection.h"
#include "language/project_files.h"
#include "source/code_text.h"

namespace clyde::lsp {

/// The editor's open files, and the way between its places and Clyde's. The protocol names a file
/// by a URI, counts from 0, and counts a line in UTF-16 units.
class Documents {
public:
    /// Canonical.
    static std::string pathOf(const std::string& uri);
    std::string uriOf(const std::string& path) const;

    void open(const std::string& uri, std::string text);
    void close(const std::string& path);
    const UnsavedText& texts() const { return texts_; }

    /// Empty if the file cannot be read. It lasts until a file is opened or `forgetFiles` is
    /// called.
    const CodeText& textOf(const std::string& path);
    void forgetFiles() { read_.clear(); }

    std::size_t offsetOf(const std::string& path, const Json& position);
    Json rangeOf(const std::string& path, std::size_t begin, std::size_t end);
    /// Of the name at `where`.
    Json nameRangeAt(const Location& where);
    Json locationOf(const Location& where);
    Json editsOf(const std::string& path, const std::vector<TextEdit>& edits);

private:
    UnsavedText texts_;
    /// As the editor spells them.
    std::map<std::string, std::string> uris_;
    std::map<std::string, CodeText> read_;
};

} // namespace clyde::lsp
