#include "ui/capture/line_view.h"

#include "os/files.h"
#include "ui/editor/code_view.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>

namespace clyde::ui {

LineView::LineView(const char* name)
    : title_(new ElidedLabel("lineTitle")), code_(new CodeView(CodeView::Language::OpenCl))
{
    code_->setObjectName(name);
    code_->setReadOnly(true);
    code_->setCaretLineVisible(false);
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
    for (const auto marker : {CodeView::ErrorLine, CodeView::ErrorSign})
        code_->markerAdd(static_cast<int>(where.line) - 1, marker);
    code_->SendScintilla(CodeView::SCI_GOTOPOS, code_->positionOf(where.line, 1));
    code_->SendScintilla(CodeView::SCI_VERTICALCENTRECARET);
}

} // namespace clyde::ui
