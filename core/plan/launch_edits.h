#pragma once

#include "model/launch.h"
#include "model/report.h"

// Changes to a launch that need to know its kernels, or its plan.
namespace clyde {

/// The launch with each guess of `report` written into it.
Launch withGuesses(Launch launch, const Report& report);

/// For a launch that `followsSource`: without the arguments whose parameters have gone, and with
/// another kernel in the place of one that has. So a pasted kernel runs at once.
Launch fittedToSource(Launch launch, const std::vector<Signature>& kernels);

/// A local size that was guessed for the kernel's `__local` memory stays, since the driver's own
/// choice would not fit that memory.
void setGlobalSize(Launch& launch, std::size_t step, std::vector<std::string> sizes,
                   const Report& plan);

/// Turns the step's sizes, which come to `was`, into those of `fix`. A global size that is an
/// expression stays one.
void applyFix(Step& step, const NDRange& was, const NDRange& fix);

/// Makes an argument's buffer one of the launch's, which other steps can name. Returns that name.
std::string shareBuffer(Launch& launch, std::size_t step, const ArgumentReport& argument);

/// Gives `step` the result of the step before it as its first input, where their types agree.
void chainToPreviousStep(Launch& launch, std::size_t step, const Report& plan);

} // namespace clyde
