#pragma once

#include <QObject>
#include <set>
#include <string>

class QTimer;

namespace clyde::ui {

class LanguageService;
class SourceEditor;

/// Offers names as one types them, and shows the signatures of the call that the cursor is in.
class Completer : public QObject {
    Q_OBJECT

public:
    /// It belongs to the editor.
    Completer(SourceEditor& editor, const LanguageService& language);

    /// Unasked, it waits for two letters, and keeps quiet once a name is whole.
    void complete(bool isAsked);
    void showCallTip();
    const std::string& callTip() const { return callTip_; }

private:
    void followTyping(int character);

    SourceEditor& editor_;
    const LanguageService& language_;
    QTimer* pause_;
    std::set<std::string> offered_;
    std::string callTip_;
};

} // namespace clyde::ui
