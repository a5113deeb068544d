#include "ui/help/manual_text.h"

#include "ui/style/widgets.h"

#include <QAbstractTextDocumentLayout>
#include <QImageReader>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

namespace clyde::ui {

namespace {

void ruleTable(QTextTable& table)
{
    // After a block of code, Qt's reader of Markdown starts the first cell with an empty line.
    if (QTextCursor first = table.cellAt(0, 0).firstCursorPosition();
        first.block().text().isEmpty() && first < table.cellAt(0, 0).lastCursorPosition())
        first.deleteChar();
    QTextTableFormat format = table.format();
    format.setBorderCollapse(true);
    format.setBorder(0);
    format.setCellPadding(4);
    format.setTopMargin(8);
    format.setBottomMargin(8);
    table.setFormat(format);
    for (int cell = 0; cell < table.rows() * table.columns(); ++cell) {
        QTextTableCell each = table.cellAt(cell / table.columns(), cell % table.columns());
        QTextTableCellFormat rule = each.format().toTableCellFormat();
        rule.setBottomBorder(1);
        rule.setBottomBorderStyle(QTextFrameFormat::BorderStyle_Solid);
        rule.setBottomBorderBrush(borderColor());
        each.setFormat(rule);
    }
}

} // namespace

QString anchorOf(const QString& heading)
{
    static const QRegularExpression marks(R"([^\w -])");
    return heading.toLower().remove(marks).replace(' ', '-');
}

ManualText::ManualText()
{
    setObjectName("manualText");
    setAccessibleName(tr("The manual's page"));
    setFrameShape(QFrame::NoFrame);
    setOpenExternalLinks(true);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    document()->setDocumentMargin(14);
}

QVariant ManualText::loadResource(int type, const QUrl& name)
{
    if (type != QTextDocument::ImageResource)
        return QTextBrowser::loadResource(type, name);
    // The document would shrink it without smoothing.
    const QImage whole(":" + source().resolved(name).path());
    return whole.scaledToWidth(
        std::min(whole.width(), static_cast<int>(viewport()->width() * devicePixelRatioF())),
        Qt::SmoothTransformation);
}

void ManualText::doSetSource(const QUrl& url, QTextDocument::ResourceType /*type*/)
{
    QTextBrowser::doSetSource(url, QTextDocument::MarkdownResource);
    setExtraSelections({});
    restyle();
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == url.fragment()) {
            setTextCursor(QTextCursor(block));
            verticalScrollBar()->setValue(
                static_cast<int>(document()->documentLayout()->blockBoundingRect(block).top()));
        }
    }
}

void ManualText::resizeEvent(QResizeEvent* event)
{
    QTextBrowser::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        restyle();
}

void ManualText::changeEvent(QEvent* event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        restyle();
}

QTextCharFormat ManualText::restyled(QTextCharFormat format, bool isCode) const
{
    if (isCode || format.fontFixedPitch()) {
        format.setFontFamilies({codeFont().family()});
        format.setFontPointSize(codeFont().pointSizeF());
    }
    if (format.isAnchor()) {
        // Source code and tests are not built in.
        const QUrl target = source().resolved(format.anchorHref());
        const bool leadsOn = target.scheme() != "qrc" ||
                             (target.path().endsWith(".md") && QFile::exists(":" + target.path()));
        format.setForeground(colorOf(leadsOn ? Tone::Link : Tone::Plain));
        format.setFontUnderline(leadsOn);
        format.setAnchor(leadsOn);
        format.setAnchorHref(leadsOn ? target.toString() : QString());
    }
    if (!format.isImageFormat())
        return format;
    QTextImageFormat image = format.toImageFormat();
    image.setWidth(
        std::min(QImageReader(":" + source().resolved(image.name()).path()).size().width(),
                 viewport()->width() - 32));
    return image;
}

void ManualText::restyle()
{
    std::vector<std::tuple<int, int, QTextCharFormat>> changes;
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat format = block.blockFormat();
        const bool isCode = format.hasProperty(QTextFormat::BlockCodeLanguage);
        format.setNonBreakableLines(false);
        if (isCode)
            format.setBackground(colorOf(Fill::Window));
        if (format.headingLevel() > 0) {
            format.setTopMargin(format.headingLevel() > 1 ? 18 : 0);
            format.setBottomMargin(8);
        }
        QTextCursor(block).setBlockFormat(format);
        for (auto part = block.begin(); !part.atEnd(); ++part)
            changes.emplace_back(part.fragment().position(), part.fragment().length(),
                                 restyled(part.fragment().charFormat(), isCode));
    }
    for (const auto& [start, length, format] : changes) {
        cursor.setPosition(start);
        cursor.setPosition(start + length, QTextCursor::KeepAnchor);
        cursor.setCharFormat(format);
    }
    for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame))
            ruleTable(*table);
    }
    cursor.endEditBlock();
}

void ManualText::highlight(const QStringList& words)
{
    QTextCharFormat mark;
    mark.setBackground(colorOf(Fill::CurrentLine));
    mark.setFontUnderline(true);
    QList<ExtraSelection> marks;
    for (const QString& word : words)
        for (QTextCursor found = document()->find(word); !found.isNull();
             found = document()->find(word, found))
            marks.append({found, mark});
    setExtraSelections(marks);
    if (QTextCursor first = document()->find(words.value(0), textCursor()); !first.isNull()) {
        first.clearSelection();
        setTextCursor(first);
    }
}

} // namespace clyde::ui
