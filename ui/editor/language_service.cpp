#include "ui/editor/language_service.h"

#include "model/hints.h"
#include "ui/editor/editor_tabs.h"

namespace clyde::ui {

void LanguageService::readBuiltins()
{
    jobs_.submit(ReadingBuiltins, [this] {
        return [this, builtins = std::make_shared<const Builtins>(inspector_.builtins())] {
            builtins_ = builtins;
            emit builtinsRead();
        };
    });
}

void LanguageService::inspect(Inspector::Question question)
{
    jobs_.submit(Diagnosing, [this, edits = edits_, question = std::move(question)] {
        return [this, edits, diagnosis = inspector_.diagnose(question)] {
            if (diagnosis && edits == edits_)
                takeDiagnosis(*diagnosis);
        };
    });
}

void LanguageService::takeDiagnosis(Inspector::Diagnosis diagnosis)
{
    diagnosis_ = std::move(diagnosis);
    hints::rewordForWindow(diagnosis_.findings);
    names_.clear();
    for (const std::string& file : diagnosis_.files)
        names_[canonicalPath(file)] = file;
    jobs_.submit(Indexing, [this, edits = edits_] {
        return [this, edits, index = std::make_shared<const SourceIndex>(inspector_.index())] {
            if (edits != edits_)
                return;
            index_ = index;
            emit indexed();
        };
    });
    emit diagnosed();
}

std::string LanguageService::nameOf(const std::string& path) const
{
    const auto name = names_.find(path);
    return name != names_.end() ? name->second : "";
}

} // namespace clyde::ui
