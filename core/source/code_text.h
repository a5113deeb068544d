#pragma once

#include "model/source_index.h"

namespace clyde {

/// OpenCL C as it is being typed, which need not compile. An offset counts bytes.
class CodeText {
public:
    struct Word {
        std::string text;
        std::size_t start = 0;

        std::size_t end() const { return start + text.size(); }
    };

    struct Call {
        Word name;
        /// Counted from 0.
        std::size_t argument = 0;
    };

    /// Stands in `code` for each byte of a comment, a string or a character.
    static constexpr char prose = '\f';

    explicit CodeText(std::string text);

    const std::string& text() const { return text_; }
    const std::string& code() const { return code_; }

    /// Both count from 1. A place beyond its line or the text gives the end of that.
    std::size_t offsetOf(unsigned line, unsigned column) const;
    Location placeOf(std::size_t offset, std::string file = {}) const;
    /// Without its ending.
    std::string_view line(unsigned number) const;
    /// The edits are in the text's order, and do not overlap.
    std::string edited(const std::vector<TextEdit>& edits) const;

    bool isCodeAt(std::size_t offset) const { return at(offset) != prose; }
    /// The name or number that touches `offset`; empty in a comment or a string.
    Word wordAt(std::size_t offset) const;
    std::vector<Word> words() const;
    /// Where the `.` or `->` before `start` begins, if there is one.
    std::optional<std::size_t> memberOperatorBefore(std::size_t start) const;
    /// The `a` of `a` or of `a[i][j]`.
    Word nameEndingAt(std::size_t end) const;
    std::optional<Call> callAround(std::size_t offset) const;
    /// Just after the bracket that closes the one at `open`; else the end of the text.
    std::size_t afterBrackets(std::size_t open) const;
    /// What to underline for a finding: a name with its subscripts, or else one character.
    std::pair<std::size_t, std::size_t> spanAt(unsigned line, unsigned column) const;
    /// The whole directive that `offset` lies in, with its continued lines; else empty.
    std::string_view directiveAt(std::size_t offset) const;

private:
    char at(std::size_t offset) const { return offset < code_.size() ? code_[offset] : '\0'; }

    std::string text_;
    std::string code_;
    std::vector<std::size_t> lineStarts_{0};
};

} // namespace clyde
