#include "ui/editor/language_service.h"

#include "model/hints.h"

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

void LanguageService::perform(std::function<std::function<void()>(Inspector&)> work)
{
    jobs_.submit(Performing, [this, edits = edits_, work = std::move(work)] {
        std::function<void()> then;
        try {
            then = work(inspector_);
        } catch (const std::exception& error) {
            then = [this, reason = std::string(error.what())] { emit refused(reason); };
        }
        return [this, edits, then] {
            if (edits == edits_)
                then();
            else
                emit refused("The text has changed meanwhile: try again");
        };
    });
}

} // namespace clyde::ui
