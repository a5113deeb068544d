#include "ui/buffers/sweep_dialog.h"

#include "ui/buffers/picture_canvas.h"
#include "ui/buffers/picture_view.h"
#include "ui/buffers/plot_view.h"
#include "ui/buffers/viewed_buffer.h"
#include "ui/style/widgets.h"

#include <QGridLayout>

namespace clyde::ui {
namespace {

SharedArray sweptResult(const Report& report, const std::string& name)
{
    const BufferReport* buffer = report.buffer(name);
    return buffer != nullptr ? buffer->after : nullptr;
}

Summary rangeOfAll(const std::vector<Report>& reports, const std::string& name)
{
    Summary all{.minimum = HUGE_VAL, .maximum = -HUGE_VAL};
    for (const Report& report : reports) {
        // One that has blown up would leave the others a single colour.
        if (const SharedArray result = sweptResult(report, name);
            result && report.status() == Status::Ok) {
            const Summary own = summariseSample(Series(result), {});
            all.minimum = std::min(all.minimum, own.minimum);
            all.maximum = std::max(all.maximum, own.maximum);
        }
    }
    return all.minimum <= all.maximum ? all : Summary{.maximum = 1};
}

QWidget* makeSweptView(const SharedArray& result, const Summary& range, const ViewSettings& view)
{
    using Form = PictureView::Form;
    if (!result)
        return makeHint(SweepDialog::tr("No result"));
    if (view.form != "points" && !pictureLayoutOf(*result) && view.form != "picture") {
        auto* plot = new PlotView;
        plot->showLines(Series(result), {});
        return plot;
    }
    auto* picture = new PictureView;
    picture->controls()->setParent(picture);
    picture->controls()->hide();
    picture->setUsual(view);
    const ViewedBuffer buffer{{.before = result}};
    const BufferView form = usualViewOf(buffer, view.form);
    picture->showSeries(form == BufferView::Points
                            ? Form::Points
                            : (form == BufferView::Arrows ? Form::Arrows : Form::Pixels),
                        {Series(result), range});
    return picture;
}

} // namespace

SweepDialog::SweepDialog(QWidget* parent, const std::string& control,
                         const std::vector<std::string>& values, const std::vector<Report>& reports,
                         const ViewSettings& view)
    : QDialog(parent)
{
    setObjectName("sweep");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("%1 for each %2").arg(toQt(view.buffer), toQt(control)));
    auto* grid = new QGridLayout(this);
    const Summary range = rangeOfAll(reports, view.buffer);
    const int columns = reports.size() == 4 ? 2 : 3;
    for (std::size_t i = 0; i < reports.size(); ++i) {
        const Binding value{control, values.at(i)};
        QPushButton* take =
            makeButton("takeValue", toQt(control + " = " + value.text), [this, value] {
                emit valueChosen(value);
                close();
            });
        take->setToolTip(tr("Use this value"));
        auto* verdict = new ElidedLabel("sweptVerdict");
        const auto& findings = reports[i].findings;
        if (const auto error = std::ranges::find(findings, Severity::Error, &Finding::severity);
            error != findings.end())
            verdict->setText(toQt(headline(*error) + whenText(reports[i], *error)));
        setTone(*verdict, Tone::Error);
        auto* cell = new QVBoxLayout;
        cell->addWidget(makeSweptView(sweptResult(reports[i], view.buffer), range, view), 1);
        cell->addLayout(makeRow({take, verdict}, 1));
        grid->addLayout(cell, static_cast<int>(i) / columns, static_cast<int>(i) % columns);
        grid->setColumnStretch(static_cast<int>(i) % columns, 1);
    }
    const QList<PictureCanvas*> canvases = findChildren<PictureCanvas*>();
    for (const PictureCanvas* from : canvases)
        for (PictureCanvas* to : canvases)
            connect(from, &PictureCanvas::zoomed, to, &PictureCanvas::setZoom);
    resize(parent->size() * 0.85);
}

} // namespace clyde::ui
