#pragma once

#include "model/encoding.h"
#include "ui/editor/marked_view.h"

namespace clyde::ui {

/// One file: a kernel, a header or a launch.
class SourceEditor : public MarkedView {
    Q_OBJECT

public:
    /// `path` is absolute. The editor starts empty, as a file that is not on the disk yet.
    explicit SourceEditor(std::string path);

    /// Both refuse with the cause. A save keeps the file's encoding and line endings.
    void load();
    void saveAs(const std::string& path);

    /// Whether another program has given the file other contents. True once for each change.
    bool noticeChangeOnDisk();
    /// Of the file as it was last loaded, saved or noticed.
    const QByteArray& diskDigest() const { return digest_; }
    /// Takes text that was typed over the file with that digest, and never saved.
    void recover(const std::string& text, const QByteArray& digest);

    const std::string& path() const { return path_; }
    QString fileName() const;
    bool isLaunch() const { return language() == Language::Launch; }
    bool isOnDisk() const { return !stamp_.empty(); }
    /// It has been edited, or its file has been deleted.
    bool isUnsaved() const { return isModified() || isDeleted_; }
    /// "UTF-8, CRLF".
    QString formatText() const;

private:
    std::string path_;
    Encoding encoding_ = Encoding::Utf8;
    std::string stamp_;
    QByteArray digest_;
    bool isDeleted_ = false;
};

} // namespace clyde::ui
