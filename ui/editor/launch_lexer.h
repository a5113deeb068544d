#pragma once

#include "ui/style/palette.h"

#include <Qsci/qscilexerproperties.h>

namespace clyde::ui {

/// Tables, keys and comments of a launch file, which look as those of an INI file do.
class LaunchLexer : public QsciLexerProperties {
public:
    explicit LaunchLexer(QObject* parent) : QsciLexerProperties(parent)
    {
        QsciLexerProperties::setFont(codeFont());
        setDefaultFont(codeFont());
    }

    void takeTheme()
    {
        setDefaultPaper(colorOf(Fill::Base));
        setPaper(colorOf(Fill::Base));
        setColor(colorOf(Tone::Plain));
        setColor(colorOf(Tone::Dim), Comment);
        setColor(colorOf(Tone::Keyword), Section);
        setColor(colorOf(Tone::Type), Key);
    }
};

} // namespace clyde::ui
