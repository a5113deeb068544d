#pragma once

#include "model/report.h"
#include "ui/style/icons.h"

#include <QString>

namespace clyde::ui {

/// All that is to be said of one finding, or of one place that was not checked.
struct Story {
    struct Paragraph {
        enum class Kind { Headline, Source, Prose, Values };

        Kind kind = Kind::Prose;
        std::string text;
        /// A paragraph with a place or a sample has a link to it.
        Location where;
        const Sample* sample = nullptr;
    };

    Symbol symbol = Symbol::Note;
    /// The first is the headline.
    std::vector<Paragraph> paragraphs;
    /// In the report; null unless it counts against the run.
    const Finding* finding = nullptr;

    const Location& where() const { return paragraphs.at(0).where; }
    /// A link's address is the number of its paragraph.
    QString html() const;
    /// It starts as a compiler's message does.
    QString plainText() const;
};

/// The run's outcome comes first if it found no error. They point into the report.
std::vector<Story> storiesOf(const Report& report);

} // namespace clyde::ui
