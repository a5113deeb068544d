#pragma once

#include "model/launch.h"
#include "ui/jobs/session_thread.h"

#include <QObject>

namespace clyde::ui {

/// The launch that Run runs, as the panels show and edit it, with its latest plan.
class LaunchDocument : public QObject {
    Q_OBJECT
public:
    /// A launch, and the file that it is saved in.
    struct Contents {
        Launch launch;
        std::string file;
        bool isModified = false;
        /// Of the file, when it was last read or written here.
        std::string stamp;
    };

    LaunchDocument();

    const Contents& contents() const { return contents_; }
    void setContents(Contents contents);
    /// Fitted to the kernels that the source has now.
    const Launch& launch() const { return fitted_; }
    const Report& plan() const { return *plan_; }
    void setPlan(SharedReport plan);
    void noteSourceEdited() { contents_.launch.followsSource = true; }

    std::size_t stepIndex() const { return stepIndex_; }
    const Step& step() const { return fitted_.steps.at(stepIndex_); }
    /// Null until the step has been planned.
    const StepReport* plannedStep() const;
    const Signature* kernel() const;

    void edit(const std::function<void(Launch&)>& change);
    /// A typed SPEC, with its path completed if the file lies beside the launch file or the source.
    std::string withFileFound(const std::string& spec) const;
    void editStep(const std::function<void(Step&)>& change);
    void selectStep(std::size_t index);
    void chooseKernel(const std::string& name);
    void addStep();
    void removeStep();
    void moveStep(std::size_t from, std::size_t to);

    /// Refuses if the file cannot be written.
    void saveAs(const std::string& file);

signals:
    /// The launch must be planned again.
    void edited();
    /// The launch, its plan or the chosen step.
    void changed();

private:
    void refit();

    Contents contents_;
    Launch fitted_;
    SharedReport plan_;
    std::size_t stepIndex_ = 0;
    /// What each kernel of a one-step launch was last given, for when it is chosen again.
    std::map<std::string, Step> earlierSteps_;
};

} // namespace clyde::ui
