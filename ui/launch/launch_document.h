#pragma once

#include "model/launch.h"
#include "ui/jobs/session_thread.h"

#include <QObject>
#include <QTimer>
#include <filesystem>

namespace clyde::ui {

/// The launch that Run runs, as the panels show and edit it, with its latest plan.
class LaunchDocument : public QObject {
    Q_OBJECT
public:
    struct Contents {
        Launch launch;
        /// Empty for a launch that has no name.
        std::string file;
        /// Why the file's text is no launch. `launch` is then the last one that it held.
        std::optional<Finding> problem;
    };

    LaunchDocument();

    const Contents& contents() const { return contents_; }
    /// Turns to another launch.
    void setContents(Contents contents);
    /// The same launch, as its file has it now.
    void takeText(Contents contents);
    /// Another form of what `launch` gives, so that the plan and the results still hold.
    void restate(Contents contents);
    /// Fitted to the kernels that the source has now.
    const Launch& launch() const { return fitted_; }
    const Report& plan() const { return *plan_; }
    void setPlan(SharedReport plan);
    void noteSourceEdited() { contents_.launch.followsSource = true; }
    /// The source's kernel of that name, or null.
    const Signature* kernelNamed(const std::string& name) const;

    std::size_t stepIndex() const { return stepIndex_; }
    const Step& step() const { return fitted_.steps.at(stepIndex_); }
    /// Null until the step has been planned.
    const StepReport* plannedStep() const;
    const Signature* kernel() const;

    /// That of the launch file, or else of the source.
    std::filesystem::path folder() const;

    void edit(const std::function<void(Launch&)>& change);
    /// Changes the value at once. The panels and the file's text follow when the control rests, and
    /// no new plan is needed.
    void moveControl(const Binding& value);
    /// For what changes no result: a control's range, or the view.
    void editQuietly(const std::function<void(Launch&)>& change);

    /// Whether the user lets this launch run Python. That is kept in the settings, not in its file.
    bool allowsPython() const;
    void allowPython(bool allows);

    /// A typed SPEC, with its path completed if the file lies beside the launch file or the source.
    std::string withFileFound(const std::string& spec) const;
    /// The other way: as it is shown.
    std::string withShortPath(const std::string& spec) const;
    void editStep(const std::function<void(Step&)>& change);
    void selectStep(std::size_t index);
    void setStepKernel(const std::string& name);
    void addStep();
    void removeStep();
    void moveStep(std::size_t from, std::size_t to);

signals:
    /// The launch must be planned again.
    void edited();
    /// By a panel, and not as text.
    void editedInPanel();
    void controlMoved(const clyde::Binding& value);
    void planned();
    /// The launch, its plan or the chosen step.
    void changed();

private:
    void refit();
    /// Its file, or else its source.
    const std::string& home() const
    {
        return contents_.file.empty() ? fitted_.source : contents_.file;
    }
    void followRename(const std::vector<Signature>& old);

    Contents contents_;
    Launch fitted_;
    SharedReport plan_;
    std::size_t stepIndex_ = 0;
    QTimer controlRests_;
};

bool isPythonAllowedFor(const std::string& file);

} // namespace clyde::ui
