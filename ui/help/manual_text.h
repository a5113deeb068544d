#pragma once

#include <QTextBrowser>

namespace clyde::ui {

/// "set-the-work-size" for "Set the work size", as links to a heading have it.
QString anchorOf(const QString& heading);

/// One page of the manual, in the window's fonts and no wider than the view.
class ManualText final : public QTextBrowser {
public:
    ManualText();

    /// Marks each of the words, and goes to the first one from the cursor on.
    void highlight(const QStringList& words);
    QVariant loadResource(int type, const QUrl& name) override;

protected:
    void doSetSource(const QUrl& url, QTextDocument::ResourceType type) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void restyle();
    QTextCharFormat restyled(QTextCharFormat format, bool isCode) const;
};

} // namespace clyde::ui
