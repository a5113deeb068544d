#pragma once

#include <QString>
#include <vector>

namespace clyde::ui {

struct Example {
    /// Of its files, without their endings.
    QString name;
    /// Its first line reads "// TITLE: SUMMARY".
    QString title;
    QString summary;
};

/// In the order of kernels/README.md, which is that in which to read them.
std::vector<Example> allExamples();

/// Copies the example to the user's data folder, where it can be edited and saved, unless it is
/// there already. Returns its kernel file.
std::string unpackExample(const QString& name);

} // namespace clyde::ui
