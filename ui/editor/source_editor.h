#pragma once

#include "model/encoding.h"
#include "model/finding.h"

#include <Qsci/qsciscintilla.h>
#include <map>

namespace clyde::ui {

/// One file, with the findings of the last run on its lines.
class SourceEditor : public QsciScintilla {
    Q_OBJECT
public:
    /// `path` is absolute. The editor starts empty, as a file that is not on the disk yet.
    explicit SourceEditor(std::string path);

    /// Both refuse with the cause. A save keeps the file's encoding and line endings.
    void load();
    void saveAs(const std::string& path);
    /// Takes another program's changes, unless there are unsaved ones here.
    void reloadIfChanged();

    const std::string& path() const { return path_; }
    bool isOnDisk() const { return !stamp_.empty(); }
    std::string utf8() const;

    /// What stands under one line.
    struct Remark {
        unsigned line = 0;
        Severity severity = Severity::Error;
        std::vector<std::string> paragraphs;
        /// The other access of a race, which a click on the line's sign goes to.
        std::optional<Location> partner;
    };
    void showRemarks(const std::vector<Remark>& remarks);
    /// Greys the findings: they belong to an older text or launch.
    void markStale();
    /// `where` is a place in the text that was run; the cursor goes to where that is now.
    void goTo(const Location& where);
    /// Lets `goTo` follow a line that has no finding of its own.
    void trackLine(unsigned line);

    static constexpr int errorLineMarker = 0;

signals:
    void placeChosen(const clyde::Location& where);

private:
    void followSign(int line);
    void fitMargin();

    std::string path_;
    Encoding encoding_ = Encoding::Utf8;
    std::string stamp_;
    /// Scintilla's handle for each line of the text that was run.
    std::map<unsigned, int> handles_;
    std::map<unsigned, Location> partners_;
    bool isStale_ = false;
};

} // namespace clyde::ui
