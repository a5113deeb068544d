#include "ui/gallery/examples.h"

#include "ui/style/settings.h"

#include <QDir>
#include <QRegularExpression>

namespace clyde::ui {
namespace {

QString exampleText(const QString& file)
{
    QFile resource(":/kernels/" + file);
    return resource.open(QFile::ReadOnly) ? QString::fromUtf8(resource.readAll()) : QString();
}

} // namespace

std::vector<Example> allExamples()
{
    static const QRegularExpression link(R"(\]\((\w+)\.cl\))");
    std::vector<Example> examples;
    for (const QRegularExpressionMatch& match : link.globalMatch(exampleText("README.md"))) {
        const QString heading = exampleText(match.captured(1) + ".cl").section('\n', 0, 0).mid(3);
        examples.push_back(
            {match.captured(1), heading.section(": ", 0, 0), heading.section(": ", 1)});
    }
    return examples;
}

std::string unpackExample(const QString& name)
{
    const QDir folder(dataFolder("examples"));
    folder.mkpath(".");
    for (const QString& file : QDir(":/kernels").entryList({name + ".*", "*.png"}))
        if (QFile::copy(":/kernels/" + file, folder.filePath(file)))
            QFile::setPermissions(folder.filePath(file),
                                  QFile::permissions(folder.filePath(file)) | QFile::WriteOwner);
    return folder.filePath(name + ".cl").toStdString();
}

} // namespace clyde::ui
