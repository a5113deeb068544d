#pragma once

#include "model/finding.h"

#include <QObject>

namespace clyde {
class CodeText;
}

namespace clyde::ui {

class LanguageService;
class SourceEditor;

/// Shows in one editor what Clang knows of its text: squiggles, the code that is left out, what a
/// name is, and where it is declared.
class CodeAssistant : public QObject {
    Q_OBJECT

public:
    /// It belongs to the editor.
    CodeAssistant(SourceEditor& editor, const LanguageService& language);

    /// False if there is nothing to say.
    bool describe(long position) const;
    /// Opens the header of an `#include`, or goes to a name's declaration.
    void followName(long position);

signals:
    void placeChosen(const clyde::Location& where);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void showDiagnosis();
    void addSquiggle(const CodeText& text, const Finding& finding);
    void dimSkippedLines();
    void colorBuiltins();
    std::string descriptionAt(long position) const;

    SourceEditor& editor_;
    const LanguageService& language_;
    /// A squiggle's value, less 1, is its index here; so it moves with the text.
    std::vector<std::string> messages_;
};

} // namespace clyde::ui
