#pragma once

#include "language/assistance.h"
#include "language/inspector.h"
#include "ui/jobs/job_thread.h"

namespace clyde::ui {

/// What Clang knows of the text in the editors. It is found on a thread of its own, and then read
/// with no wait; what belongs to text that has changed meanwhile is dropped.
class LanguageService : public QObject {
    Q_OBJECT

public:
    void readBuiltins();

    void noteEdit() { ++edits_; }
    void inspect(Inspector::Question question);

    const Inspector::Diagnosis& diagnosis() const { return diagnosis_; }
    const SourceIndex& index() const { return *index_; }
    const Builtins& builtins() const { return *builtins_; }
    /// As the diagnosis and the index spell the file; empty if it was not read.
    std::string nameOf(const std::string& path) const { return diagnosis_.nameOf(path); }
    Assistance assistance(const std::string& path, const CodeText& text) const
    {
        return {*index_, *builtins_, nameOf(path), text};
    }

    /// Does `work` on the thread, and then what it returns on the window's, unless the text has
    /// changed meanwhile. It may refuse.
    void perform(std::function<std::function<void()>(Inspector&)> work);

signals:
    void diagnosed();
    void indexed();
    void builtinsRead();
    void refused(const std::string& reason);

private:
    enum Kind { Diagnosing, Indexing, ReadingBuiltins, Performing };

    void takeDiagnosis(Inspector::Diagnosis diagnosis);

    unsigned edits_ = 0;
    Inspector::Diagnosis diagnosis_;
    std::shared_ptr<const SourceIndex> index_ = std::make_shared<SourceIndex>();
    std::shared_ptr<const Builtins> builtins_ = std::make_shared<Builtins>();
    Inspector inspector_;
    JobThread jobs_{[this] { inspector_.stop(); }, [] {}};
};

} // namespace clyde::ui
