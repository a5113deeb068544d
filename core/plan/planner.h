#pragma once

#include "plan/step_planner.h"

namespace clyde {

/// Makes a launch's plan, and moves it from frame to frame.
class Planner {
public:
    /// Puts the steps, the buffers and every mistake into `report`, not only the first. The plan
    /// can be run only if there was none.
    Planner(const PlanInputs& inputs, Report& report);
    Planner(const Planner&) = delete;
    Planner& operator=(const Planner&) = delete;

    const Plan& plan() const { return plan_; }
    /// Refuses a value or a size that is wrong in that frame.
    void moveTo(std::uint64_t frame);
    /// As an expression of that step would see it. Refuses a name that it does not know.
    Number valueNamed(std::size_t step, const std::string& name)
    {
        return steps_.at(step).lookUp(name);
    }

private:
    void planSteps();
    void planFrames();
    void planExpectation(const ExpectedBuffer& expected);
    void findFactsOfAllFrames();

    const PlanInputs& inputs_;
    Report& report_;
    Plan plan_;
    std::deque<StepPlanner> steps_;
};

} // namespace clyde
