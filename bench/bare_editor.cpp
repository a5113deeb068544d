// bench-bare-editor FILE start|keys: a QScintilla with nothing set, which Clyde's is held against.

#include "typing.h"

#include <QFile>

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    QFile file(QApplication::arguments().value(1));
    QsciScintilla editor;
    if (!file.open(QFile::ReadOnly) || !editor.read(&file))
        return 2;
    return measureTyping(editor, editor, QApplication::arguments().value(2));
}
