#include "ui/launch/reference_form.h"

#include "data/arguments/buffer_spec.h"
#include "model/text.h"
#include "ui/launch/argument_forms.h"
#include "ui/launch/launch_document.h"
#include "ui/launch/launch_field.h"
#include "ui/style/widgets.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <fmt/core.h>

namespace clyde::ui {
namespace {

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
      verdict_(makeParagraph("verdict", Tone::Dim))
{
    // Before the fields, which show the buffer that this chooses.
    connect(&document, &LaunchDocument::changed, this, &ReferenceForm::listBuffers);
    connect(buffers_, &QComboBox::activated, this, [this](int index) {
        chooseBuffer(std::string(names_.at(static_cast<std::size_t>(index))));
    });
    QLineEdit* values =
        makeField("referenceValues", tr("Its expected values"), tr("e.g. @expected.npy"));
    bindField(
        *values, document,
        [this](const Launch& launch) {
            const ExpectedBuffer* reference = referenceIn(launch);
            return reference != nullptr ? document_.withShortPath(reference->values.text) : "";
        },
        [this](Launch& launch, const std::string& text) { setValues(launch, text); });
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
    auto* form = new QFormLayout(this);
    form->setContentsMargins(panelMargin, panelMargin, panelMargin, panelMargin);
    form->addRow(tr("Compare"), buffers_);
    form->addRow(
        tr("With"),
        makeRow({values, makeButton("referenceFile", tr("File…"), [this] { askForFile(); })}, 0));
    form->addRow(tr("Tolerance"), tolerances);
    form->addRow(verdict_);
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
    if (!file.isEmpty())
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
        return say(Tone::Dim,
                   tr("Choose a file with the right result, such as one that NumPy has saved."));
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
