#include "ui/launch/controls_form.h"

#include "plan/controls.h"
#include "ui/launch/control_widgets.h"
#include "ui/launch/launch_document.h"
#include "ui/style/widgets.h"

#include <QGridLayout>
#include <QMenu>
#include <QStyle>

namespace clyde::ui {
namespace {

QString kindText(Control::Kind kind)
{
    return toQt(controlKindNames().at(static_cast<std::size_t>(kind)));
}

std::vector<std::string> valueNamesOf(const LaunchDocument& document)
{
    std::vector<std::string> names;
    for (const Binding& variable : document.launch().variables)
        names.push_back(variable.name);
    for (const StepReport& step : document.plan().steps)
        for (const ArgumentReport& argument : step.arguments)
            if (std::ranges::count(names, argument.name) == 0)
                names.push_back(argument.name);
    return names;
}

} // namespace

void offerControls(QMenu& menu, LaunchDocument& document, const std::string& name,
                   const QString& pattern)
{
    if (findControl(document.launch(), name) != nullptr)
        return;
    for (const Control::Kind kind : controlKindsFor(document.launch(), document.plan(), name)) {
        menu.addAction(pattern.arg(toQt(name), kindText(kind)), &menu, [&document, name, kind] {
            document.edit([&](Launch& launch) {
                launch.controls.push_back(newControl(launch, document.plan(), name, kind));
            });
        });
    }
}

ControlsForm::ControlsForm(LaunchDocument& document) : document_(document)
{
    setObjectName("controls");
    setAccessibleName(tr("Controls"));
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    connect(&document, &LaunchDocument::changed, this, &ControlsForm::refresh);
    refresh();
}

std::vector<Control> ControlsForm::workingControls() const
{
    std::vector<Control> controls = document_.launch().controls;
    std::erase_if(controls, [this](const Control& control) {
        return std::ranges::count(
                   controlKindsFor(document_.launch(), document_.plan(), control.name),
                   control.kind) == 0;
    });
    return controls;
}

Type ControlsForm::typeOf(const Control& control) const
{
    const Parameter* parameter =
        controlledParameter(document_.launch(), document_.plan().program.kernels, control.name);
    return parameter != nullptr ? parameter->type : Type::of(Scalar::Double);
}

Bindings ControlsForm::pointerValues(const QPointF& place, bool isPressed) const
{
    Bindings values;
    for (const Control& control : workingControls())
        if (control.kind == Control::Kind::Pointer)
            values.push_back({control.name, pointerValue(typeOf(control), place, isPressed)});
    return values;
}

void ControlsForm::refresh()
{
    std::vector<Control> controls = workingControls();
    std::string layout;
    for (const Control& control : controls)
        layout +=
            control.name + ' ' + kindText(control.kind).toStdString() + typeOf(control).name + ';';
    if (std::exchange(layout_, layout) != layout) {
        // Later, since the change may come from one of its own menus.
        if (QWidget* old = takeWidget())
            old->deleteLater();
        setWidget(makePage(controls));
    }
    for (Control& control : controls) {
        if (!isFloating(typeOf(control).scalar))
            control.step = std::max(std::round(control.step), 1.0);
        widgets_.at(control.name)
            ->showValue(
                control,
                controlValue(document_.launch(), document_.plan(), control.name).value_or(""));
    }
}

QWidget* ControlsForm::makePage(const std::vector<Control>& controls)
{
    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->setContentsMargins(panelMargin, panelMargin, panelMargin, panelMargin);
    grid->setVerticalSpacing(2);
    grid->setColumnStretch(1, 1);
    widgets_.clear();
    int row = 0;
    for (const Control& control : controls) {
        const std::string name = control.name;
        ControlWidget* widget = widgets_[name] = ControlWidget::make(control, typeOf(control));
        widget->setObjectName("control_" + toQt(name));
        connect(widget, &ControlWidget::moved, this, [this, name](const std::string& value) {
            document_.moveControl({name, value});
        });
        connect(widget, &ControlWidget::rangeTyped, this, [this, name](double low, double high) {
            change(name, [&](Control& changed) {
                if (low < high)
                    std::tie(changed.low, changed.high) = std::pair(low, high);
                changed.isLogarithmic = changed.isLogarithmic && changed.low > 0;
            });
        });
        QLabel* label = makePlainLabel(toQt(name));
        label->setFont(codeFont());
        grid->addWidget(label, row, 0);
        grid->addWidget(widget, row, 1);
        grid->addWidget(makeMoreButton(name), row++, 2);
    }
    QToolButton* add =
        makeMenuButton("addControl", Symbol::Add, tr("Give a variable or an argument a control"));
    add->setText(tr("Add a control"));
    add->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    connect(add->menu(), &QMenu::aboutToShow, this, [this, menu = add->menu()] {
        menu->clear();
        for (const std::string& name : valueNamesOf(document_))
            offerControls(*menu, document_, name, "%1\t%2");
        if (menu->isEmpty())
            menu->addAction(tr("No number is left that could have one"))->setEnabled(false);
    });
    grid->addWidget(add, row, 0, 1, 3, Qt::AlignLeft);
    if (controls.empty())
        grid->addWidget(makeHint(tr("Turn a number with a slider, and watch the result follow.")),
                        row + 1, 0, 1, 3);
    grid->setRowStretch(row + 1, 1);
    return page;
}

QWidget* ControlsForm::makeMoreButton(const std::string& name)
{
    QToolButton* button = makeMenuButton("", Symbol::More, tr("More for this control"));
    button->setObjectName("more_" + toQt(name));
    connect(button->menu(), &QMenu::aboutToShow, this,
            [this, button, name] { fillMenu(*button->menu(), name); });
    return button;
}

void ControlsForm::fillMenu(QMenu& menu, const std::string& name)
{
    menu.clear();
    const Control* found = findControl(document_.launch(), name);
    Control control = found != nullptr ? *found : Control();
    if (!isFloating(typeOf(control).scalar))
        control.step = std::max(std::round(control.step), 1.0);
    if (control.kind == Control::Kind::Slider || control.kind == Control::Kind::Switch)
        menu.addAction(tr("Sweep: see several values side by side"), this,
                       [this, control] { emit sweepRequested(control); });
    if (control.kind == Control::Kind::Slider && control.high > 0) {
        QAction* scale = menu.addAction(tr("Logarithmic"), this, [this, name](bool isOn) {
            change(name, [&](Control& changed) {
                changed.isLogarithmic = isOn;
                if (isOn && changed.low <= 0)
                    changed.low = changed.step > 0 && changed.step < changed.high
                                      ? changed.step
                                      : changed.high / 1000;
            });
        });
        scale->setCheckable(true);
        scale->setChecked(control.isLogarithmic);
    }
    menu.addAction(tr("Remove the control"), this, [this, name] {
        document_.edit([&](Launch& launch) {
            std::erase_if(launch.controls, [&](const Control& each) { return each.name == name; });
        });
    });
}

void ControlsForm::change(const std::string& name, const std::function<void(Control&)>& how)
{
    document_.editQuietly([&](Launch& launch) {
        for (Control& control : launch.controls)
            if (control.name == name)
                how(control);
    });
}

} // namespace clyde::ui
