#include "ui/launch/launch_field.h"

#include "model/text.h"
#include "ui/launch/launch_document.h"
#include "ui/style/widgets.h"

#include <QLineEdit>

namespace clyde::ui {

void bindField(QLineEdit& field, LaunchDocument& document,
               const std::function<std::string(const Launch&)>& read,
               const std::function<void(Launch&, const std::string&)>& write)
{
    // What the typed text came to. While the launch says the same, the text stays as it was typed.
    const auto meaning = std::make_shared<std::optional<std::string>>("");
    QObject::connect(&field, &QLineEdit::textEdited, &field, [=, &document](const QString& text) {
        meaning->reset();
        document.edit([&](Launch& launch) { write(launch, text.toStdString()); });
        *meaning = read(document.launch());
    });
    const auto show = [=, &field, &document] {
        if (!*meaning)
            return;
        const std::string text = read(document.launch());
        if (field.hasFocus() ? text != *meaning : toQt(text) != field.text()) {
            field.setText(toQt(text));
            field.setCursorPosition(0);
        }
        *meaning = text;
    };
    QObject::connect(&document, &LaunchDocument::changed, &field, show);
    show();
}

std::optional<double> positiveNumberIn(const std::string& text)
{
    const double number =
        toDouble(parseNumber(replaceAll(std::string(trim(text)), ",", ".")).value_or(0.0));
    return number > 0 && number < 1e18 ? std::optional(number) : std::nullopt;
}

} // namespace clyde::ui
