#include "tasks/numpy_reference.h"

#include "data/files/data_file.h"
#include "embedded/numpyReferenceScript.h"
#include "model/hints.h"
#include "model/text.h"
#include "os/files.h"
#include "os/system.h"
#include "tasks/preparation.h"

#include <algorithm>
#include <cstring>
#include <fmt/core.h>
#include <set>

namespace clyde {
namespace {

std::set<std::string> wordsIn(std::string expression)
{
    std::ranges::replace_if(expression, std::not_fn(isIdentifierCharacter), ' ');
    const std::vector<std::string> words = splitWords(expression);
    return {words.begin(), words.end()};
}

/// An argument as the kernel gets it, or else a variable, a define or a work size.
std::optional<Array> valueCalled(const std::string& name, Preparation& preparation)
{
    const Plan& plan = preparation.planner().plan();
    for (const PlannedStep& step : plan.steps) {
        const Parameter* parameter = step.kernel->parameter(name);
        if (parameter == nullptr || parameter->kind != Parameter::Kind::Value)
            continue;
        const auto index = static_cast<std::size_t>(parameter - step.kernel->parameters.data());
        Array value{parameter->type, {1}, Bytes(parameter->type.size)};
        std::memcpy(value.bytes.data(), step.arguments[index].value.data(), value.bytes.size());
        return value;
    }
    try {
        const Number number = preparation.planner().valueNamed(plan.steps.size() - 1, name);
        Array value{Type::of(number.index() < 2 ? Scalar::Long : Scalar::Double), {1}, Bytes(8)};
        storeNumber(number, value.bytes.data(), value.element.scalar);
        return value;
    } catch (const Refusal&) {
        // It is one of NumPy's names, or Python will say that it is none.
        return std::nullopt;
    }
}

void runPython(const std::vector<std::string>& arguments, const os::StopSignal& stop)
{
    const std::string chosen = os::environmentVariable("CLYDE_PYTHON");
    os::Spawn request{
        {chosen.empty() ? "python3" : chosen, "-c", std::string(embedded::numpyReferenceScript)}};
    request.words.insert(request.words.end(), arguments.begin(), arguments.end());
    const std::string advice = "CLYDE_PYTHON can name another Python, such as that of a virtual "
                               "environment with NumPy.";
    std::optional<os::ChildProcess> python;
    try {
        python.emplace(stop, request).channel().receiveFrame();
    } catch (const std::system_error& error) {
        throw Refusal(Finding{.message = fmt::format("{} cannot be started: {}", request.words[0],
                                                     error.code().message()),
                              .advice = advice});
    } catch (const os::ChannelClosed&) {
        const os::Ending ending = python.value().end();
        const std::string cause =
            excerpt(split(trim(python.value().takeErrors()), '\n').back(), 400);
        throw Refusal(
            Finding{.message = cause.empty() ? "Python has ended (" + ending.text() + ")" : cause,
                    .advice = cause.starts_with("ModuleNotFoundError") ? advice : ""});
    }
}

} // namespace

SharedArray numpyReference(const std::string& expression, const BufferReport& buffer,
                           Preparation& preparation)
{
    const PreparedLaunch& prepared = preparation.prepared();
    if (!prepared.launch.allowsPython)
        throw Refusal(fmt::format("a NumPy expression is Python code, which can do all that you "
                                  "can. If you trust this launch, {}",
                                  hints::python.inTerminal));
    const os::TemporaryFolder folder;
    const auto save = [&](const std::string& file, const Array& array) {
        saveDataFile(fmt::format("{}/{}.npy", folder.path(), file), file, array);
    };
    save("model", *buffer.before);
    for (const std::string& name : wordsIn(expression)) {
        if (const BufferReport* input = prepared.report.buffer(name))
            save("buffer." + name, *input->before);
        else if (const std::optional<Array> value = valueCalled(name, preparation))
            save("value." + name, *value);
    }
    runPython({folder.path(), expression}, prepared.stop);
    const Array& model = *buffer.before;
    const std::string result = folder.path() + "/result.npy";
    try {
        return std::make_shared<Array>(loadDataFile(
            result, {},
            {buffer.name, model.element,
             static_cast<unsigned>(model.format ? model.shape.size() : 0), model.format}));
    } catch (const Refusal& refusal) {
        throw Refusal(replaceAll(refusal.what(), result, "NumPy's result"));
    }
}

} // namespace clyde
