#pragma once

#include <Qsci/qscilexercpp.h>
#include <string>

namespace clyde::ui {

class OpenClLexer : public QsciLexerCPP {
public:
    explicit OpenClLexer(QObject* parent);

    const char* language() const override { return "OpenCL C"; }
    /// 1 is the keywords, and 2 the types. The built-ins come later, from Clang.
    const char* keywords(int set) const override;
    void refreshProperties() override;
    void takeTheme();

    static constexpr unsigned long builtinSet = 3;
};

} // namespace clyde::ui
