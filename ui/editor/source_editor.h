#pragma once

#include "model/encoding.h"
#include "model/finding.h"
#include "ui/editor/code_view.h"

#include <map>

namespace clyde::ui {

/// One file, with the findings of the last run on its lines.
class SourceEditor : public CodeView {
    Q_OBJECT

public:
    /// What stands under one line.
    struct Remark {
        unsigned line = 0;
        Severity severity = Severity::Error;
        std::vector<std::string> paragraphs;
        /// The other access of a race, which a click on the line's sign goes to.
        std::optional<Location> partner;
    };

    /// `path` is absolute. The editor starts empty, as a file that is not on the disk yet.
    explicit SourceEditor(std::string path);

    /// Both refuse with the cause. A save keeps the file's encoding and line endings.
    void load();
    void saveAs(const std::string& path);
    /// Whether another program has given the file other contents. True once for each change.
    bool noticeChangeOnDisk();
    /// Of the file as it was last loaded, saved or noticed.
    const QByteArray& diskDigest() const { return digest_; }
    /// Takes text that was typed over the file with that digest, and never saved.
    void recover(const std::string& text, const QByteArray& digest);

    const std::string& path() const { return path_; }
    bool isOnDisk() const { return !stamp_.empty(); }
    /// It has been edited, or its file has been deleted.
    bool isUnsaved() const { return isModified() || isDeleted_; }
    /// "UTF-8, CRLF".
    QString formatText() const;

    /// What stands in the margin beside one line, and in full under the pointer.
    struct Count {
        QString text;
        QString toolTip;
        bool isNotable = false;
    };
    void showCounts(const std::map<unsigned, Count>& counts);
    /// The line of a trace's step, or 0; and what gives the text for the end of each line.
    void showExecution(unsigned line, std::function<QString(unsigned)> valuesOn);
    QString valuesOn(unsigned line) const { return valuesOn_ ? valuesOn_(line) : QString(); }
    void toggleBreakpoint(unsigned line);
    std::vector<unsigned> breakpoints() const;
    void showRemarks(const std::vector<Remark>& remarks);
    /// Greys the findings: they belong to an older text or launch.
    void markStale();
    /// `where` is a place in the text that was run; the cursor goes to where that is now.
    void goTo(const Location& where);
    void showPosition(long position);
    /// Lets `goTo` follow a line that has no finding of its own.
    void trackLine(unsigned line);

signals:
    void placeChosen(const clyde::Location& where);

protected:
    void takeTheme() override;
    void paintEvent(QPaintEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    void followSign(int line);
    void colorErrorLines();

    std::string path_;
    Encoding encoding_ = Encoding::Utf8;
    std::string stamp_;
    QByteArray digest_;
    bool isDeleted_ = false;
    /// Scintilla's handle for each line of the text that was run.
    std::map<unsigned, int> handles_;
    std::map<unsigned, Location> partners_;
    std::map<unsigned, Count> counts_;
    std::function<QString(unsigned)> valuesOn_;
    bool isStale_ = false;
};

} // namespace clyde::ui
