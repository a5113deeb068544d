#include "ui/help/manual.h"

#include "ui/help/manual_text.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QDir>
#include <QLineEdit>
#include <QSplitter>
#include <QTreeWidget>

namespace clyde::ui {

Manual::Manual()
    : search_(makeSearchField("manualSearch", tr("Search the manual"))),
      contents_(makeList("manualContents", tr("Contents"))), text_(new ManualText)
{
    // In the order in which the README links them.
    QFile readme(":/README.md");
    const QString index = readme.open(QFile::ReadOnly) ? readme.readAll() : "";
    QStringList pages = QDir(":/docs").entryList({"*.md"});
    std::ranges::sort(pages, {},
                      [&](const QString& page) { return index.lastIndexOf("docs/" + page); });
    for (const QString& page : pages)
        readPage("/docs/" + page);

    setFocusProxy(search_);
    wrapRows(*contents_);
    contents_->setRootIsDecorated(true);
    auto* side = new QWidget;
    QBoxLayout* column = makeColumn(*side);
    column->addLayout(makeRow(
        {makeIconButton("manualBack", Symbol::Previous, tr("Back"), [this] { text_->backward(); }),
         search_},
        1));
    column->addWidget(contents_);
    auto* splitter = new QSplitter;
    splitter->addWidget(side);
    splitter->addWidget(text_);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({200, 500});
    makeColumn(*this, 0)->addWidget(splitter);

    const auto show = [this](const QTreeWidgetItem* row) {
        if (row == nullptr || row->isDisabled())
            return;
        text_->setSource(row->data(0, Qt::UserRole).toUrl());
        text_->highlight(words());
    };
    connect(contents_, &QTreeWidget::currentItemChanged, this, show);
    connect(contents_, &QTreeWidget::itemClicked, this, show);
    connect(search_, &QLineEdit::textChanged, this, &Manual::listSections);
    connect(search_, &QLineEdit::returnPressed, this, [this] { contents_->setFocus(); });
    listSections();
    text_->setSource(QUrl("qrc:/docs/window.md"));
}

void Manual::readPage(const QString& page)
{
    QFile file(":" + page);
    QString title;
    bool isCode = false;
    for (const QString& line :
         QString::fromUtf8(file.open(QFile::ReadOnly) ? file.readAll() : "").split('\n')) {
        isCode = isCode != line.startsWith("```");
        if (line.startsWith('#') && !isCode) {
            const QString heading = line.section(' ', 1).remove('`');
            title = title.isEmpty() ? heading : title;
            sections_.push_back({page, title, heading});
        }
        if (!title.isEmpty())
            sections_.back().text += line + ' ';
    }
}

QStringList Manual::words() const
{
    return search_->text().split(' ', Qt::SkipEmptyParts);
}

void Manual::listSections()
{
    contents_->clear();
    QTreeWidgetItem* page = nullptr;
    std::pair<qsizetype, QTreeWidgetItem*> best;
    for (const Section& section : sections_) {
        qsizetype score = 1;
        for (const QString& word : words())
            score *= std::min<qsizetype>(section.text.count(word, Qt::CaseInsensitive), 5) +
                     10 * section.heading.count(word, Qt::CaseInsensitive);
        if (score == 0)
            continue;
        QUrl url("qrc:" + section.page);
        if (page == nullptr || page->text(0) != section.pageTitle) {
            page = new QTreeWidgetItem(contents_, {section.pageTitle});
            page->setData(0, Qt::UserRole, url);
            page->setExpanded(!words().isEmpty());
        }
        QTreeWidgetItem* row = section.heading != section.pageTitle
                                   ? new QTreeWidgetItem(page, {section.heading})
                                   : page;
        url.setFragment(anchorOf(section.heading));
        row->setData(0, Qt::UserRole, url);
        best = score > best.first ? std::pair(score, row) : best;
    }
    if (page == nullptr)
        (new QTreeWidgetItem(contents_, {tr("No section has all these words.")}))
            ->setDisabled(true);
    else if (!words().isEmpty())
        contents_->setCurrentItem(best.second);
}

} // namespace clyde::ui
