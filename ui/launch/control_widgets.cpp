#include "ui/launch/control_widgets.h"

#include "data/arguments/value_spec.h"
#include "model/text.h"
#include "plan/controls.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QColorDialog>
#include <QLineEdit>
#include <QSlider>
#include <cmath>
#include <fmt/core.h>

namespace clyde::ui {
namespace {

std::optional<double> finiteNumberIn(const QString& text)
{
    const std::optional<Number> number =
        parseNumber(text.trimmed().replace(',', '.').toStdString());
    return number && std::isfinite(toDouble(*number)) ? std::optional(toDouble(*number))
                                                      : std::nullopt;
}

std::string lanesText(const Type& type, std::vector<double> lanes)
{
    lanes.resize(type.count);
    const auto textOf = [&](double lane) {
        return isFloating(type.scalar) ? fmt::format("{:.5g}", lane)
                                       : fmt::format("{}", std::floor(lane));
    };
    return "(" + join(mapped(lanes, textOf), ", ") + ")";
}

class SliderWidget : public ControlWidget {
public:
    SliderWidget()
        : low_(makeEnd("low", tr("The slider's lowest value"))),
          high_(makeEnd("high", tr("The slider's highest value"))),
          slider_(new QSlider(Qt::Horizontal)), value_(makeField("value", tr("Value")))
    {
        slider_->setObjectName("slider");
        value_->setFixedWidth(value_->fontMetrics().horizontalAdvance("-0.000000") + 12);
        setLayout(makeRow({value_, low_, slider_, high_}, 2));
        low_->setAlignment(Qt::AlignRight);
        layout()->setSpacing(2);
        connect(slider_, &QSlider::valueChanged, this, [this](int position) {
            const std::string value = sliderValue(control_, 1.0 * position / slider_->maximum());
            value_->setText(toQt(value));
            emit moved(value);
        });
        connect(value_, &QLineEdit::editingFinished, this, [this] {
            if (value_->isModified() && finiteNumberIn(value_->text()))
                emit moved(value_->text().trimmed().replace(',', '.').toStdString());
            value_->setModified(false);
        });
    }

    void showValue(const Control& control, const std::string& value) override
    {
        control_ = control;
        slider_->setAccessibleName(toQt(control.name));
        for (const auto& [field, text] : {std::pair(low_, toText(control.low)),
                                          {high_, toText(control.high)},
                                          {value_, value}}) {
            if (!field->isModified() && field->text() != toQt(text)) {
                field->setText(toQt(text));
                field->setCursorPosition(0);
            }
        }
        if (slider_->isSliderDown())
            return;
        const QSignalBlocker blocker(slider_);
        const double steps = control.step > 0 && !control.isLogarithmic
                                 ? (control.high - control.low) / control.step
                                 : 1000;
        slider_->setMaximum(static_cast<int>(std::clamp(std::round(steps), 1.0, 1000.0)));
        slider_->setSingleStep(std::max(slider_->maximum() / 100, 1));
        slider_->setPageStep(std::max(slider_->maximum() / 10, 1));
        const double position =
            sliderPosition(control, finiteNumberIn(toQt(value)).value_or(control.low));
        slider_->setValue(static_cast<int>(std::lround(position * slider_->maximum())));
    }

private:
    QLineEdit* makeEnd(const char* name, const QString& title)
    {
        QLineEdit* field = makeField(name, title);
        field->setToolTip(title);
        field->setFrame(false);
        field->setFixedWidth(field->fontMetrics().horizontalAdvance("-0.0000") + 8);
        setTone(*field, Tone::Dim);
        connect(field, &QLineEdit::editingFinished, this, [this, field] {
            if (!field->isModified())
                return;
            field->setModified(false);
            emit rangeTyped(finiteNumberIn(low_->text()).value_or(control_.low),
                            finiteNumberIn(high_->text()).value_or(control_.high));
        });
        return field;
    }

    Control control_;
    QLineEdit* low_;
    QLineEdit* high_;
    QSlider* slider_;
    QLineEdit* value_;
};

class SwitchWidget : public ControlWidget {
public:
    SwitchWidget() : box_(new QCheckBox)
    {
        box_->setObjectName("switch");
        setLayout(makeRow({box_}, 0));
        connect(box_, &QCheckBox::clicked, this,
                [this](bool isOn) { emit moved(isOn ? "1" : "0"); });
    }

    void showValue(const Control& control, const std::string& value) override
    {
        box_->setAccessibleName(toQt(control.name));
        box_->setChecked(finiteNumberIn(toQt(value)).value_or(0) != 0);
    }

private:
    QCheckBox* box_;
};

/// Floats go from 0 to 1, and whole numbers as far as a byte does. A fourth lane is the opacity.
class ColourWidget : public ControlWidget {
public:
    explicit ColourWidget(Type type)
        : type_(std::move(type)), button_(makeButton("colour", {}, [this] { openDialog(); }))
    {
        button_->setFont(codeFont());
        setLayout(makeRow({button_}));
        static_cast<QBoxLayout*>(layout())->addStretch();
    }

    void showValue(const Control& control, const std::string& value) override
    {
        std::array<float, 4> lanes{0, 0, 0, 1};
        const std::vector<std::string_view> items =
            splitItems(enclosedBy(value, '(').value_or(enclosedBy(value, '[').value_or(value)));
        for (std::size_t i = 0; i < std::min<std::size_t>(type_.count, 4) && !items.empty(); ++i)
            lanes.at(i) = static_cast<float>(std::clamp(
                finiteNumberIn(toQt(items[std::min(i, items.size() - 1)])).value_or(0) / full(),
                0.0, 1.0));
        button_->setAccessibleName(toQt(control.name));
        showColour(QColor::fromRgbF(lanes[0], lanes[1], lanes[2], lanes[3]));
    }

private:
    double full() const
    {
        return isFloating(type_.scalar) ? 1 : (type_.scalar == Scalar::Char ? 127 : 255);
    }

    void showColour(const QColor& colour)
    {
        colour_ = colour;
        QPixmap swatch(16, 16);
        swatch.fill(QColor(colour.rgb()));
        button_->setIcon(swatch);
        button_->setText(colour.name());
    }

    void openDialog()
    {
        auto* dialog = new QColorDialog(colour_, this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setOption(QColorDialog::ShowAlphaChannel, type_.count == 4);
        dialog->setCurrentColor(colour_);
        const auto take = [this](const QColor& colour) {
            showColour(colour);
            std::vector<double> lanes{colour.redF(), colour.greenF(), colour.blueF(),
                                      colour.alphaF()};
            for (double& lane : lanes)
                lane = full() > 1 ? std::round(lane * full()) : std::round(lane * 1000) / 1000;
            emit moved(lanesText(type_, lanes));
        };
        connect(dialog, &QColorDialog::currentColorChanged, this, take);
        connect(dialog, &QDialog::rejected, this, [take, old = colour_] { take(old); });
        dialog->show();
    }

    Type type_;
    QPushButton* button_;
    QColor colour_;
};

class PointerWidget : public ControlWidget {
public:
    PointerWidget() : label_(new ElidedLabel("pointer"))
    {
        setTone(*label_, Tone::Dim);
        setLayout(makeRow({label_}, 0));
    }

    void showValue(const Control& /*control*/, const std::string& /*value*/) override
    {
        label_->setText(tr("Drag on the picture"));
    }

private:
    QLabel* label_;
};

} // namespace

ControlWidget* ControlWidget::make(const Control& control, const Type& type)
{
    switch (control.kind) {
    case Control::Kind::Slider:
        return new SliderWidget;
    case Control::Kind::Switch:
        return new SwitchWidget;
    case Control::Kind::Colour:
        return new ColourWidget(type);
    case Control::Kind::Pointer:
        break;
    }
    return new PointerWidget;
}

std::string pointerValue(const Type& type, const QPointF& place, bool isPressed)
{
    return lanesText(type, {place.x(), place.y(), isPressed ? 1.0 : 0.0});
}

} // namespace clyde::ui
