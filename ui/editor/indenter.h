#pragma once

#include <QObject>

namespace clyde::ui {

class CodeView;

/// Indents each new line of OpenCL C, and a brace that is typed at the start of one.
class Indenter : public QObject {
public:
    /// It belongs to the view.
    explicit Indenter(CodeView& view);

private:
    void followTyping(int character);
    int indentAfter(int line) const;
    /// Lines count from 0. Without comments and the space around it; empty for a directive.
    QString codeOn(int line) const;
    /// The nearest one above that has code, or -1.
    int codeLineBefore(int line) const;
    /// The first line of the statement or the head that ends on this one.
    int startOf(int line) const;
    /// Whether an `if`, `else`, `for`, `while` or `do` ends here, and has its body still to come.
    bool endsHead(int line) const;

    CodeView& view_;
};

} // namespace clyde::ui
