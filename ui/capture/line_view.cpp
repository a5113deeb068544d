#include "ui/capture/line_view.h"

#include "os/files.h"
#include "ui/editor/code_view.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>

namespace clyde::ui {

LineView::LineView(const char* name, Mark mark)
    : mark_(mark), title_(new ElidedLabel("lineTitle")),
      code_(new CodeView(CodeView::Language::OpenCl))
{
    code_->setObjectName(name);
    code_->setReadOnly(true);
    code_->setCaretLineVisible(false);
    code_->setWrapMode(CodeView::WrapWord);
    code_->setWrapIndentMode(CodeView::WrapIndentIndented);
    title_->setContentsMargins(panelMargin, panelMargin / 2, panelMargin, panelMargin / 2);
    QBoxLayout* column = makeColumn(*this, 0);
    column->addWidget(title_);
    column->addWidget(code_, 1);
}

void LineView::showLine(const QString& title, const Location& where)
{
    title_->setText(where.file.empty() ? title : title + ": " + placeText(where));
    code_->setAccessibleName(title);
    try {
        code_->setText(where.file.empty() ? QString() : toQt(os::readTextFile(where.file).utf8));
    } catch (const Refusal& refusal) {
        code_->clear();
        return title_->setText(title + ": " + refusal.what());
    }
    code_->markerDeleteAll();
    if (where.line == 0)
        return;
    const int row = static_cast<int>(where.line) - 1;
    code_->markerAdd(row, mark_ == Mark::Error ? CodeView::ErrorLine : CodeView::CurrentLine);
    if (mark_ == Mark::Error)
        code_->markerAdd(row, CodeView::ErrorSign);
    code_->SendScintilla(CodeView::SCI_GOTOPOS, code_->positionOf(where.line, 1));
    code_->SendScintilla(CodeView::SCI_VERTICALCENTRECARET);
}

} // namespace clyde::ui
