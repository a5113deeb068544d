#include "ui/project/search_panel.h"

#include "language/name_uses.h"
#include "model/text.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/style/flow_layout.h"
#include "ui/style/panel.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDir>
#include <QLineEdit>
#include <QRegularExpression>
#include <QTreeWidget>

namespace clyde::ui {
namespace {

constexpr std::size_t mostHits = 1000;

/// The panel is narrow, and what was found must be in sight.
QString excerptAround(const QString& line, qsizetype start)
{
    return line.left(start).trimmed().size() > 9 ? "…" + line.mid(start - 8, 200)
                                                 : line.trimmed().left(200);
}

std::vector<SearchPanel::Hit> hitsIn(const std::vector<ListedFile>& files,
                                     const std::map<std::string, std::string>& unsaved,
                                     const QRegularExpression& pattern)
{
    static const QRegularExpression lineEnd("\r\n|\r|\n");
    std::vector<SearchPanel::Hit> hits;
    for (const auto& [path, name, kind] : files) {
        QString text;
        try {
            text = toQt(currentTextOf(path, unsaved));
        } catch (const Refusal& refusal) {
            hits.push_back(
                {{path, 1, 1}, toQt(name), QObject::tr("Not searched: %1").arg(refusal.what())});
        }
        unsigned number = 0;
        for (const QString& line : text.contains(pattern) ? text.split(lineEnd) : QStringList()) {
            ++number;
            const qsizetype start = line.indexOf(pattern);
            if (start < 0)
                continue;
            hits.push_back(
                {{path, number, static_cast<unsigned>(line.left(start).toUtf8().size()) + 1},
                 toQt(name),
                 excerptAround(line, start)});
            if (hits.size() > mostHits)
                return hits;
        }
    }
    return hits;
}

} // namespace

SearchPanel::SearchPanel(const Project& project, const EditorTabs& tabs)
    : project_(project), tabs_(tabs),
      wanted_(makeSearchField("searchAll", tr("Search in all files"))),
      matchesCase_(new QCheckBox(tr("Match case"))), wholeWords_(new QCheckBox(tr("Whole words"))),
      count_(makeParagraph("searchCount", Tone::Dim)),
      list_(makeList("searchHits", tr("Lines that match")))
{
    setFocusProxy(wanted_);
    list_->setUniformRowHeights(true);
    list_->setIndentation(8);
    auto* options = new FlowLayout;
    options->addWidget(matchesCase_);
    options->addWidget(wholeWords_);
    QBoxLayout* column = makeColumn(*this);
    column->addWidget(wanted_);
    column->addLayout(options);
    column->addWidget(count_);
    column->addWidget(list_, 1);
    connect(wanted_, &QLineEdit::textChanged, this, &SearchPanel::search);
    connect(wanted_, &QLineEdit::returnPressed, this, &SearchPanel::search);
    connect(&project, &Project::listed, this, [this] {
        if (!showsUses_)
            search();
    });
    for (const QCheckBox* option : {matchesCase_, wholeWords_})
        connect(option, &QCheckBox::toggled, this, &SearchPanel::search);
    onRowChosen(*list_, [this](const QTreeWidgetItem& item) {
        emit placeChosen(Location(hits_.at(item.data(0, Qt::UserRole).toUInt()).where));
    });
    showHits({});
}

void SearchPanel::begin()
{
    if (const SourceEditor* editor = tabs_.active(); editor != nullptr && editor->hasSelectedText())
        wanted_->setText(editor->selectedText().section('\n', 0, 0));
    goToWidget(this);
    wanted_->selectAll();
}

void SearchPanel::showUses(const NameUses& uses)
{
    std::vector<Hit> hits;
    hits.reserve(uses.places.size());
    for (const auto& [where, line] : uses.places)
        hits.push_back({where, QDir(project_.folder()).relativeFilePath(toQt(where.file)),
                        excerptAround(toQt(line), toQt(line.substr(0, where.column - 1)).size())});
    const QSignalBlocker quiet(wanted_);
    wanted_->setText(toQt(uses.declaration.name));
    showsUses_ = true;
    // As a job, so that it takes the place of a search that is under way.
    job_.start(
        0, [] { return 0; },
        [this, hits](int) {
            showHits(hits);
            goToWidget(list_);
        });
}

void SearchPanel::search()
{
    showsUses_ = false;
    std::vector<ListedFile> files = project_.listing().files;
    for (const SourceEditor* editor : tabs_.editors())
        if (std::ranges::count(files, editor->path(), &ListedFile::path) == 0)
            files.push_back({editor->path(), editor->fileName().toStdString()});
    if (wanted_->text().isEmpty())
        return job_.start(
            0, [] { return 0; }, [this](int) { showHits({}); });
    const QString text = QRegularExpression::escape(wanted_->text());
    const QRegularExpression pattern(
        wholeWords_->isChecked() ? R"((?<!\w))" + text + R"((?!\w))" : text,
        matchesCase_->isChecked() ? QRegularExpression::NoPatternOption
                                  : QRegularExpression::CaseInsensitiveOption);
    job_.start(
        UINT64_MAX,
        [files, pattern, unsaved = tabs_.unsavedText()] { return hitsIn(files, unsaved, pattern); },
        [this](const std::vector<Hit>& hits) { showHits(hits); });
}

void SearchPanel::showHits(const std::vector<Hit>& hits)
{
    hits_ = hits;
    list_->clear();
    QTreeWidgetItem* file = nullptr;
    for (unsigned index = 0; index < std::min(hits.size(), mostHits); ++index) {
        const Hit& hit = hits[index];
        if (index == 0 || hits[index - 1].where.file != hit.where.file) {
            file = new QTreeWidgetItem(list_, {hit.name});
            file->setIcon(0,
                          iconFor(symbolOf(kindOfFile(hit.where.file).value_or(FileKind::Kernel))));
            file->setData(0, Qt::UserRole, index);
        }
        auto* row =
            new QTreeWidgetItem(file, {QString("%1: %2").arg(hit.where.line).arg(hit.text)});
        row->setFont(0, codeFont());
        row->setToolTip(0, plainToolTip(hit.text));
        row->setData(0, Qt::UserRole, index);
    }
    list_->expandAll();
    if (wanted_->text().isEmpty())
        count_->setText(tr("Type to search the folder's files."));
    else
        count_->setText(
            hits.size() > mostHits
                ? tr("The first %1 lines").arg(mostHits)
                : toQt(counted(hits.size(), showsUses_ ? "use" : "line") + " in " +
                       counted(static_cast<unsigned>(list_->topLevelItemCount()), "file")));
}

} // namespace clyde::ui
