#include "ui/output/findings_view.h"

#include "source/embedded_source.h"
#include "ui/style/flow_layout.h"
#include "ui/style/widgets.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QLineEdit>
#include <QMenu>
#include <QSplitter>
#include <QTextBrowser>
#include <QTreeWidget>

namespace clyde::ui {
namespace {

/// A finding names a parameter, and the viewer shows buffers. Null unless it names an element.
const BufferReport* bufferOf(const Report& report, const Finding& finding)
{
    if (!finding.element)
        return nullptr;
    if (finding.step && *finding.step < report.steps.size())
        for (const ArgumentReport& argument : report.steps[*finding.step].arguments)
            if (argument.name == finding.buffer)
                return report.buffer(argument.buffer);
    return report.buffer(finding.buffer);
}

/// Of a mismatch, the worst.
std::int64_t elementOf(const Finding& finding)
{
    return finding.mismatch ? static_cast<std::int64_t>(finding.mismatch->worstElement)
                            : finding.element.value_or(0);
}

bool hasWorkItem(const Finding& finding)
{
    return !finding.samples.empty() && finding.samples[0].hasIds;
}

} // namespace

FindingsView::FindingsView()
    : side_(new QWidget), filter_(makeSearchField("findingFilter", tr("Filter"))),
      list_(makeList("findings", tr("Findings"))), story_(new QTextBrowser)
{
    list_->setUniformRowHeights(true);
    QBoxLayout* left = makeColumn(*side_);
    left->addWidget(filter_);
    left->addWidget(list_);
    story_->setObjectName("story");
    story_->setAccessibleName(tr("The selected finding"));
    story_->setOpenLinks(false);
    story_->setFrameShape(QFrame::NoFrame);
    story_->setMinimumSize(60, 40);
    auto* page = new QWidget;
    QBoxLayout* right = makeColumn(*page);
    right->addLayout(makeOffers());
    right->addWidget(story_, 1);
    auto* splitter = new QSplitter;
    splitter->addWidget(side_);
    splitter->addWidget(page);
    splitter->setSizes({260, 740});
    splitter->setStretchFactor(0, 1);
    splitter->setStretchFactor(1, 3);
    addWidget(makeHint(tr("Press Run (Ctrl+R), and whatever goes wrong is listed here.")));
    addWidget(splitter);

    connect(filter_, &QLineEdit::textChanged, this, &FindingsView::filter);
    connect(list_, &QTreeWidget::currentItemChanged, this, [this] {
        showStory();
        emit findingSelected(selected() != nullptr ? selected()->finding : nullptr);
    });
    for (const auto signal : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated})
        connect(list_, signal, this, [this] { follow(0); });
    connect(story_, &QTextBrowser::anchorClicked, this,
            [this](const QUrl& link) { follow(link.toString().toUInt()); });
    showStory();
}

QLayout* FindingsView::makeOffers()
{
    auto* row = new FlowLayout;
    const auto add = [&](const char* name, Symbol symbol, const QString& text, const QString& title,
                         auto fits, auto act) {
        auto* action = new QAction(iconFor(symbol), title, this);
        connect(action, &QAction::triggered, this, [this, act] {
            const SharedReport alive = report_;
            act(*selected()->finding);
        });
        offers_.push_back(
            {action, makeToolButton(name, symbol, text, title, [action] { action->trigger(); }),
             fits});
        row->addWidget(offers_.back().button);
    };
    add("stepThrough", Symbol::Debug, tr("Step through"),
        tr("Step through the work-item that failed"), hasWorkItem,
        [this](const Finding& finding) { emit debugRequested(finding, finding.samples[0]); });
    add(
        "showElement", Symbol::Element, tr("Show element"), tr("Show the element in its buffer"),
        [this](const Finding& finding) { return bufferOf(*report_, finding) != nullptr; },
        [this](const Finding& finding) {
            emit elementChosen(bufferOf(*report_, finding)->name, elementOf(finding));
        });
    add(
        "showWriters", Symbol::Writer, tr("Who wrote it"), tr("Show who wrote the element"),
        [this](const Finding& finding) {
            const BufferReport* buffer = bufferOf(*report_, finding);
            return buffer != nullptr &&
                   static_cast<std::uint64_t>(*finding.element) < buffer->before->count();
        },
        [this](const Finding& finding) {
            emit writersRequested(bufferOf(*report_, finding)->name,
                                  static_cast<std::uint64_t>(elementOf(finding)), 1);
        });
    add(
        "showFailing", Symbol::Items, tr("Who failed"), tr("Show every work-item that failed"),
        [](const Finding& finding) {
            return hasWorkItem(finding) && canListItems(finding) &&
                   (finding.count > 1 || !finding.countIsExact);
        },
        [this](const Finding& finding) { emit failingItemsRequested(finding); });
    add(
        "silence", Symbol::Silence, tr("Silence"), tr("Silence it with a comment on its line"),
        [](const Finding& finding) {
            // The end of a host's line may lie outside the string, where the comment would do harm.
            return traitsOf(finding.kind).canBeSilenced && finding.where.line > 0 &&
                   !isHostFileName(finding.where.file);
        },
        [this](const Finding& finding) { emit silenceRequested(finding); });
    addCopying(*row);
    return row;
}

void FindingsView::addCopying(QLayout& row)
{
    row.addWidget(copy_ = makeMenuButton("copyFindings", Symbol::Copy, tr("Copy")));
    QAction* one = copy_->menu()->addAction(tr("Copy this finding\tCtrl+C"), this, [this] {
        if (selected() != nullptr)
            QApplication::clipboard()->setText(selected()->plainText());
    });
    copy_->menu()->addAction(tr("Copy all that are listed"), this, [this] {
        QStringList texts;
        for (int index = 0; index < list_->topLevelItemCount(); ++index)
            if (!list_->topLevelItem(index)->isHidden())
                texts << stories_.at(static_cast<std::size_t>(index)).plainText();
        QApplication::clipboard()->setText(texts.join('\n'));
    });
    list_->addAction({}, QKeySequence::Copy, one, &QAction::trigger)
        ->setShortcutContext(Qt::WidgetShortcut);
}

QList<QAction*> FindingsView::commands() const
{
    QList<QAction*> all;
    for (const Offer& offer : offers_)
        all << offer.action;
    return all + copy_->menu()->actions();
}

const Story* FindingsView::selected() const
{
    const auto row = static_cast<std::size_t>(list_->currentIndex().row());
    return row < stories_.size() ? &stories_[row] : nullptr;
}

void FindingsView::showReport(const SharedReport& report)
{
    stories_.clear();
    list_->clear();
    report_ = report;
    stories_ = report ? storiesOf(*report) : std::vector<Story>();
    for (const Story& story : stories_) {
        const QString text = toQt(story.paragraphs[0].text);
        auto* row = new QTreeWidgetItem(
            list_,
            {story.where().line > 0 ? QString("%1: %2").arg(story.where().line).arg(text) : text});
        row->setIcon(0, iconFor(story.symbol));
        row->setToolTip(0, plainToolTip(text));
    }
    setCurrentIndex(stories_.empty() ? 0 : 1);
    side_->setVisible(stories_.size() > 1);
    // A filter that hid the new findings would pass for a clean run.
    if (stories_.size() <= 1)
        filter_->clear();
    wasVisited_ = false;
    filter();
}

void FindingsView::filter()
{
    QTreeWidgetItem* first = nullptr;
    for (int index = list_->topLevelItemCount() - 1; index >= 0; --index) {
        const Story& story = stories_.at(static_cast<std::size_t>(index));
        const QString text =
            story.plainText() + (story.finding != nullptr ? toQt(nameOf(story.finding->kind)) : "");
        QTreeWidgetItem* row = list_->topLevelItem(index);
        row->setHidden(!std::ranges::all_of(filter_->text().split(' '), [&](const QString& word) {
            return text.contains(word, Qt::CaseInsensitive);
        }));
        // A warning says more than "No errors" does.
        if (!row->isHidden() &&
            (first == nullptr || story.symbol != Symbol::Passed || report_->findings.empty()))
            first = row;
    }
    if (list_->currentItem() == nullptr || list_->currentItem()->isHidden())
        list_->setCurrentItem(first);
    showStory();
}

void FindingsView::showStory()
{
    const Story* story = selected();
    story_->setHtml(story != nullptr ? story->html()
                                     : tr("The filter hides all %1.").arg(stories_.size()));
    for (const Offer& offer : offers_) {
        offer.action->setEnabled(story != nullptr && story->finding != nullptr &&
                                 offer.fits(*story->finding));
        offer.button->setVisible(offer.action->isEnabled());
    }
    copy_->setVisible(story != nullptr && story->symbol != Symbol::Passed);
}

void FindingsView::changeEvent(QEvent* event)
{
    QStackedWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        showStory();
}

void FindingsView::follow(std::size_t paragraph)
{
    const SharedReport alive = report_;
    if (selected() == nullptr)
        return;
    wasVisited_ = true;
    const Story::Paragraph chosen = selected()->paragraphs.at(paragraph);
    if (chosen.where.line > 0)
        emit placeChosen(chosen.where);
    else if (chosen.sample != nullptr && selected()->finding != nullptr)
        emit debugRequested(*selected()->finding, *chosen.sample);
}

void FindingsView::select(std::size_t finding)
{
    if (!report_ || finding >= report_->findings.size())
        return;
    filter_->clear();
    const auto story = std::ranges::find(stories_, &report_->findings[finding], &Story::finding);
    list_->setCurrentItem(list_->topLevelItem(static_cast<int>(story - stories_.begin())));
    wasVisited_ = true;
}

void FindingsView::goToNext(int direction)
{
    const int count = list_->topLevelItemCount();
    int row = wasVisited_ ? list_->currentIndex().row() : (direction > 0 ? -1 : 0);
    for (int tried = 0; tried < count; ++tried) {
        row = (row + direction + count) % count;
        if (stories_.at(static_cast<std::size_t>(row)).where().line > 0 &&
            !list_->topLevelItem(row)->isHidden()) {
            list_->setCurrentItem(list_->topLevelItem(row));
            return follow(0);
        }
    }
}

} // namespace clyde::ui
