#pragma once

#include <Qsci/qscilexercpp.h>

namespace clyde::ui {

class OpenClLexer : public QsciLexerCPP {
public:
    explicit OpenClLexer(QObject* parent);

    const char* language() const override { return "OpenCL C"; }
    const char* keywords(int set) const override;
};

} // namespace clyde::ui
