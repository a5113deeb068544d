#include "ui/launch/reference_form.h"

#include "data/arguments/buffer_spec.h"
#include "model/text.h"
#include "ui/launch/argument_forms.h"
#include "ui/launch/launch_document.h"
#include "ui/launch/launch_field.h"
#include "ui/style/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCompleter>
#include <QFormLayout>
#include <QLineEdit>
#include <QStringListModel>
#include <fmt/core.h>

namespace clyde::ui {
namespace {

using Source = ExpectedBuffer::Source;

/// Floats that were summed in another order differ by about this much.
constexpr Tolerance floatTolerance{.absolute = 1e-5, .relative = 1e-5};

const std::string& bufferNameOf(const ExpectedBuffer& expected)
{
    return expected.values.name;
}

} // namespace

ReferenceForm::ReferenceForm(LaunchDocument& document)
    : document_(document),
      buffers_(makeChooser("referenceBuffer", tr("The buffer to compare"), 10)),
      source_(makeChooser("referenceSource", tr("Where the expected values come from"), 6)),
      values_(makeField("referenceValues", tr("Its expected values"))),
      file_(makeButton("referenceFile", tr("File…"), [this] { askForFile(); })),
      python_(new QCheckBox(tr("Allow this launch to run Python"))),
      verdict_(makeParagraph("verdict", Tone::Dim))
{
    setChoices(*source_, {tr("Values"), tr("Kernel"), tr("Device"), tr("NumPy")}, 0);
    source_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    values_->setCompleter(new QCompleter(QStringList(), values_));
    python_->setObjectName("allowPython");
    python_->setToolTip(
        tr("Python code can do all that you can. Allow it only in a launch that you trust"));
    connect(python_, &QCheckBox::clicked, &document, &LaunchDocument::allowPython);
    connect(source_, &QComboBox::activated, this, [this] {
        if (const ExpectedBuffer* old = referenceIn(document_.launch());
            old != nullptr && static_cast<int>(old->source) != source_->currentIndex())
            document_.edit([&](Launch& launch) { setValues(launch, ""); });
        showSource();
        values_->setFocus();
    });
    // Before the fields, which show the buffer that this chooses.
    connect(&document, &LaunchDocument::changed, this, &ReferenceForm::listBuffers);
    connect(buffers_, &QComboBox::activated, this, [this](int index) {
        chooseBuffer(std::string(names_.at(static_cast<std::size_t>(index))));
    });
    bindField(
        *values_, document,
        [this](const Launch& launch) {
            const ExpectedBuffer* reference = referenceIn(launch);
            return reference != nullptr ? document_.withShortPath(reference->values.text) : "";
        },
        [this](Launch& launch, const std::string& text) { setValues(launch, text); });
    connect(values_->completer(), qOverload<const QString&>(&QCompleter::activated), values_,
            &QLineEdit::textEdited);
    auto* form = new QFormLayout(this);
    form->setContentsMargins(panelMargin, panelMargin, panelMargin, panelMargin);
    form->setVerticalSpacing(3);
    form->addRow(tr("Compare"), buffers_);
    form->addRow(tr("With"), makeRow({source_, values_, file_}, 1));
    form->addRow(tr("Tolerance"), makeTolerances());
    form->addRow(python_);
    form->addRow(verdict_);
    showSource();
}

QBoxLayout* ReferenceForm::makeTolerances()
{
    LaunchDocument& document = document_;
    QBoxLayout* tolerances = makeRow({});
    for (const auto& [name, title, member] :
         {std::tuple("rtol", tr("relative"), &Tolerance::relative),
          {"atol", tr("absolute"), &Tolerance::absolute}}) {
        QLineEdit* field = makeField(name, tr("Tolerance, %1").arg(title), "0");
        field->setToolTip(
            tr("A value passes if |value - expected| <= absolute + relative * |expected|"));
        field->setMaximumWidth(110);
        tolerances->addWidget(field);
        tolerances->addWidget(new QLabel(title + "  "));
        bindField(
            *field, document,
            [this, member = member](const Launch& launch) {
                const ExpectedBuffer* reference = referenceIn(launch);
                return reference != nullptr ? fmt::format("{}", reference->tolerance.*member) : "";
            },
            [this, member = member](Launch& launch, const std::string& text) {
                for (ExpectedBuffer& expected : launch.expectedBuffers)
                    if (bufferNameOf(expected) == chosen_)
                        expected.tolerance.*member = positiveNumberIn(text).value_or(0);
            });
        connect(&document, &LaunchDocument::changed, field,
                [this, field] { field->setEnabled(referenceIn(document_.launch()) != nullptr); });
    }
    tolerances->addStretch();
    return tolerances;
}

void ReferenceForm::showSource()
{
    if (const ExpectedBuffer* reference = referenceIn(document_.launch()))
        source_->setCurrentIndex(static_cast<int>(reference->source));
    const auto source = static_cast<Source>(source_->currentIndex());
    values_->setPlaceholderText(
        QStringList{tr("e.g. @expected.npy"), tr("another kernel of this file"),
                    tr("e.g. cpu, or 0:1"), tr("e.g. a @ b")}[source_->currentIndex()]);
    QStringList offers = source == Source::Device ? QStringList{"cpu", "gpu"} : QStringList();
    for (const Signature& kernel : document_.plan().program.kernels)
        if (source == Source::Kernel)
            offers << toQt(kernel.name);
    static_cast<QStringListModel*>(values_->completer()->model())->setStringList(offers);
    file_->setVisible(source == Source::Values);
    python_->setVisible(source == Source::NumPy);
    python_->setChecked(source == Source::NumPy && document_.allowsPython());
}

const ExpectedBuffer* ReferenceForm::referenceIn(const Launch& launch) const
{
    const auto found = std::ranges::find(launch.expectedBuffers, chosen_, bufferNameOf);
    return found != launch.expectedBuffers.end() ? &*found : nullptr;
}

void ReferenceForm::setValues(Launch& launch, const std::string& spec) const
{
    std::vector<ExpectedBuffer>& all = launch.expectedBuffers;
    auto reference = std::ranges::find(all, chosen_, bufferNameOf);
    if (chosen_.empty())
        return;
    if (reference == all.end()) {
        const BufferReport* buffer = document_.plan().buffer(chosen_);
        const bool hasFloats =
            buffer != nullptr &&
            std::ranges::any_of(leavesOf(buffer->before->element), isFloating, &Leaf::scalar);
        reference = all.insert(all.end(), {.tolerance = hasFloats ? floatTolerance : Tolerance()});
    }
    reference->source = static_cast<Source>(source_->currentIndex());
    reference->values = {chosen_, document_.withFileFound(std::string(trim(spec)))};
    if (trim(spec).empty())
        all.erase(reference);
}

void ReferenceForm::chooseBuffer(const std::string& name)
{
    chosen_ = name;
    emit document_.changed();
}

void ReferenceForm::askForFile()
{
    const QString file = askForDataFile(*this, document_);
    if (file.isEmpty())
        return;
    source_->setCurrentIndex(static_cast<int>(Source::Values));
    document_.edit([&](Launch& launch) { setValues(launch, "@" + file.toStdString()); });
}

void ReferenceForm::listBuffers()
{
    const Launch& launch = document_.launch();
    std::vector<std::string> names = mapped(launch.expectedBuffers, bufferNameOf);
    for (const bool isOutput : {true, false})
        for (const BufferReport& buffer : document_.plan().buffers)
            if (buffer.isOutput == isOutput && std::ranges::count(names, buffer.name) == 0)
                names.push_back(buffer.name);
    // A plan that stumbles over a half-typed reference has no buffers.
    const bool isHalfTyped = document_.plan().buffers.empty() && !document_.plan().findings.empty();
    if (!isHalfTyped || names_.empty())
        names_ = names;
    if (std::ranges::count(names_, chosen_) == 0)
        chosen_ = names_.empty() ? "" : names_[0];
    QStringList titles;
    for (const std::string& name : names_)
        titles << toQt(name) + (std::ranges::count(launch.expectedBuffers, name, bufferNameOf) > 0
                                    ? tr(" (has a reference)")
                                    : "");
    setChoices(*buffers_, titles,
               static_cast<int>(std::ranges::find(names_, chosen_) - names_.begin()));
    showSource();
    showVerdict();
}

void ReferenceForm::showVerdict()
{
    const Report& report = document_.plan();
    const auto say = [this](Tone tone, const QString& text) {
        setTone(*verdict_, tone);
        verdict_->setText(text.left(400));
    };
    if (referenceIn(document_.launch()) == nullptr)
        return say(Tone::Dim, tr("The right result can come from a file, a simpler kernel, another "
                                 "device or a NumPy expression."));
    if (const auto match = std::ranges::find(report.matches, chosen_, &Match::buffer);
        match != report.matches.end())
        return say(Tone::Plain, "✓ " + toQt(match->text()));
    for (const Finding& finding : report.findings)
        if ((finding.kind == FindingKind::Mismatch && finding.buffer == chosen_) ||
            (finding.kind == FindingKind::Input && finding.severity == Severity::Error))
            return say(Tone::Error, toQt(finding.message));
    say(Tone::Dim, tr("Run (Ctrl+R) compares them."));
}

} // namespace clyde::ui
