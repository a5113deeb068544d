#include "ui/editor/source_editor.h"

#include "data/launches/launch_file.h"
#include "model/text.h"
#include "os/files.h"

#include "ui/style/widgets.h"

#include <QCryptographicHash>
#include <QFileInfo>
namespace clyde::ui {
namespace {

QByteArray digestOf(const std::string& text)
{
    return QCryptographicHash::hash(QByteArrayView(text), QCryptographicHash::Sha1).toHex();
}

} // namespace

SourceEditor::SourceEditor(std::string path)
    : MarkedView(isLaunchFileName(path) ? Language::Launch : Language::OpenCl),
      path_(std::move(path))
{
    setAccessibleName(fileName());
}

QString SourceEditor::fileName() const
{
    return QFileInfo(toQt(path_)).fileName();
}

void SourceEditor::load()
{
    const std::string stamp = os::fileStamp(path_);
    const DecodedText text = os::readTextFile(path_);
    if (contains(text.utf8, "\r"))
        setEolMode(contains(text.utf8, "\r\n") ? EolWindows : EolMac);
    else
        setEolMode(EolUnix);
    replaceText(text.utf8);
    // What a later load replaces can be had back with Undo.
    if (!isOnDisk())
        SendScintilla(SCI_EMPTYUNDOBUFFER);
    encoding_ = text.encoding;
    stamp_ = stamp;
    digest_ = digestOf(text.utf8);
    setModified(false);
}

void SourceEditor::saveAs(const std::string& path)
{
    // Rather than lose a character that Latin-1 lacks, the file becomes UTF-8.
    const std::string text = utf8();
    const std::optional<std::string> encoded = encodeText(text, encoding_);
    os::writeFile(path, encoded.value_or(text));
    if (!encoded)
        encoding_ = Encoding::Utf8;
    path_ = path;
    stamp_ = os::fileStamp(path);
    digest_ = digestOf(text);
    isDeleted_ = false;
    setModified(false);
}

bool SourceEditor::noticeChangeOnDisk()
{
    const std::string stamp = os::fileStamp(path_);
    isDeleted_ = isOnDisk() && stamp.empty();
    if (!isOnDisk() || isDeleted_ || std::exchange(stamp_, stamp) == stamp)
        return false;
    const QByteArray digest = digestOf(os::readTextFile(path_).utf8);
    return std::exchange(digest_, digest) != digest;
}

void SourceEditor::recover(const std::string& text, const QByteArray& digest)
{
    if (text == utf8())
        return;
    replaceText(text);
    if (isOnDisk() && std::exchange(digest_, digest) != digest)
        stamp_ = "changed";
}

QString SourceEditor::formatText() const
{
    constexpr std::array encodings{"UTF-8", "UTF-8 with mark", "UTF-16 LE", "UTF-16 BE", "Latin-1"};
    return QString(encodings.at(static_cast<std::size_t>(encoding_))) +
           (eolMode() == EolUnix ? ", LF" : (eolMode() == EolWindows ? ", CRLF" : ", CR"));
}

} // namespace clyde::ui
