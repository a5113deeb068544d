#include "data/arguments/value_spec.h"
#include "embedded/hostScript.h"
#include "hosts/host_program.h"
#include "model/text.h"

#include <cmath>
#include <fmt/core.h>

namespace clyde {
namespace {

std::string numpyScalar(Scalar scalar)
{
    const ScalarInfo& info = infoOf(scalar);
    return fmt::format("np.{}{}", info.kind == 'f' ? "float" : (info.kind == 'u' ? "uint" : "int"),
                       8 * info.size);
}

/// With its padding: a float3 has four lanes.
std::string numpyType(const Type& type)
{
    if (type.kind == Type::Kind::Scalar)
        return numpyScalar(type.scalar);
    if (type.kind == Type::Kind::Vector)
        return fmt::format("({}, {})", numpyScalar(type.scalar),
                           type.size / infoOf(type.scalar).size);
    if (type.kind == Type::Kind::Array)
        return fmt::format("({}, ({},))", numpyType(type.fields[0].type), type.count);
    const auto field = [](const Field& each) {
        return fmt::format(", ({}, {}, {})", stringLiteral(each.name), numpyType(each.type),
                           each.offset);
    };
    return fmt::format("struct({}{})", type.size, join(mapped(type.fields, field), ""));
}

std::string pythonNumber(const Number& number)
{
    const std::string text = toText(number);
    if (!std::isfinite(toDouble(number)))
        return fmt::format("float({})", stringLiteral(text));
    return text == "-0" ? "-0.0" : text;
}

std::string pythonValue(const std::vector<std::uint8_t>& value, const Type& type)
{
    const auto* bytes = reinterpret_cast<const std::byte*>(value.data());
    if (!type.isNumeric())
        return fmt::format(
            "bytes.fromhex(\"{}\")",
            join(mapped(value, [](std::uint8_t byte) { return fmt::format("{:02x}", byte); }), ""));
    std::vector<std::string> lanes;
    for (std::size_t at = 0; at < value.size(); at += infoOf(type.scalar).size)
        lanes.push_back(pythonNumber(loadNumber(bytes + at, type.scalar)));
    return lanes.size() == 1
               ? fmt::format("{}({})", numpyScalar(type.scalar), lanes[0])
               : fmt::format("np.array([{}], {})", join(lanes, ", "), numpyScalar(type.scalar));
}

std::string pythonArgument(const Plan& plan, const protocol::KernelArgument& argument,
                           const Parameter& parameter)
{
    using Kind = protocol::KernelArgument::Kind;
    if (argument.kind == Kind::Value)
        return pythonValue(argument.value, parameter.type);
    if (argument.kind == Kind::Local)
        return fmt::format("cl.LocalMemory({})", argument.number);
    if (argument.kind == Kind::Null)
        return "None";
    if (argument.kind == Kind::Buffer)
        return fmt::format("run.memory[{}]", stringLiteral(plan.buffers[argument.number].name));
    const std::vector<std::string> settings =
        samplerSettings(static_cast<unsigned>(argument.number));
    return fmt::format("cl.Sampler(run.context, {}, cl.addressing_mode.{}, cl.filter_mode.{})",
                       settings[0] == "normalized" ? "True" : "False", uppercase(settings[1]),
                       uppercase(settings[2]));
}

std::string pythonTuple(const std::string& items)
{
    return fmt::format("({}{})", items, contains(items, ",") ? "" : ",");
}

std::string pythonBuffer(const HostProgram& program, std::size_t index)
{
    const PlannedBuffer& buffer = program.plan.buffers[index];
    const Array& array = *buffer.contents.array;
    const bool isShownAsBytes = array.bytes.size() % array.element.size != 0;
    const std::string layout = isShownAsBytes
                                   ? fmt::format("({},), np.uint8", array.bytes.size())
                                   : pythonTuple(replaceAll(shapeText(array.shape), " x", ",")) +
                                         ", " + numpyType(array.element);
    const std::string file = program.dataFile(index);
    const std::string contents = file.empty()
                                     ? fmt::format("np.zeros({})", layout)
                                     : fmt::format("load({}, {})", stringLiteral(file), layout);
    if (!array.format)
        return fmt::format("    run.add_buffer({}, {})\n", stringLiteral(buffer.name), contents);
    return fmt::format(
        "    run.add_image({}, {},\n                  {}, cl.channel_order.{}, "
        "cl.channel_type.{}, cl.mem_flags.{},\n                  cl.mem_object_type.{})\n",
        stringLiteral(buffer.name), contents, array.shape.size(),
        uppercase(array.format->order->name), uppercase(array.format->type->name),
        accessFlagOf(buffer), uppercase(imageTypeName(buffer.imageKind, array.shape.size())));
}

std::string pythonStep(const HostProgram& program, const PlannedStep& step)
{
    const NDRange& range = step.facts.range;
    const auto sizes = [&](const Size3& size) {
        return pythonTuple(sizeList(size, range.dimensions));
    };
    std::string text =
        fmt::format("\n    run.launch(\n        {}, {}, {},\n", stringLiteral(step.kernel->name),
                    sizes(range.global), range.local ? sizes(*range.local) : "None");
    for (std::size_t i = 0; i < step.kernel->parameters.size(); ++i) {
        const Parameter& parameter = step.kernel->parameters[i];
        const protocol::KernelArgument& argument = step.arguments[i];
        if (const std::string file = program.valuesFile(step, i); !file.empty()) {
            text += fmt::format("        run.value_in({}, frame, {}),  # {}\n", stringLiteral(file),
                                parameter.type.size, parameter.name);
            continue;
        }
        const bool isStruct = !argument.value.empty() && !parameter.type.isNumeric();
        text += fmt::format("        {},  # {}{}\n",
                            pythonArgument(program.plan, argument, parameter), parameter.name,
                            isStruct ? " = " + excerpt(valueText(reinterpret_cast<const std::byte*>(
                                                                     argument.value.data()),
                                                                 parameter.type),
                                                       200)
                                     : "");
    }
    if (range.offset != Size3{})
        text += fmt::format("        offset={},\n", sizes(range.offset));
    if (step.repeat > 1)
        text += fmt::format("        repeat={},\n", step.repeat);
    return text +
           (step.kernel->usesAssertParameters ? "        takes_assert_buffers=True,\n" : "") +
           "    )\n";
}

std::string pythonFrames(const HostProgram& program)
{
    const Plan& plan = program.plan;
    std::string frame;
    for (const PlannedStep& step : plan.steps)
        frame += step.runsOnce && plan.frames > 1
                     ? "\n    if frame == 0:" + indented(pythonStep(program, step))
                     : pythonStep(program, step);
    for (const auto& [first, second] : plan.swaps)
        frame += fmt::format("    run.swap({}, {})\n", stringLiteral(plan.buffers[first].name),
                             stringLiteral(plan.buffers[second].name));
    return plan.frames == 1
               ? frame
               : fmt::format("\n    for frame in range({}):{}", plan.frames, indented(frame));
}

} // namespace

std::map<std::string, std::string> pythonScript(const HostProgram& program)
{
    const auto define = [](const Binding& each) {
        return stringLiteral(each.name) + ": " + stringLiteral(each.text);
    };
    std::string body =
        fmt::format("    run.build({}, {{{}}}, {})\n\n", stringLiteral(program.source),
                    join(mapped(program.defines, define), ", "), stringLiteral(program.options));
    std::vector<std::string> outputs;
    for (std::size_t i = 0; i < program.plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = program.plan.buffers[i];
        body += buffer.isHidden ? "" : pythonBuffer(program, i);
        if (buffer.isOutput)
            outputs.push_back(stringLiteral(buffer.name));
    }
    body += pythonFrames(program);
    body += fmt::format("\n    return run.finish([{}])\n", join(outputs, ", "));
    const std::string script = replaceAll(std::string(embedded::hostScript), "DEBUG = True",
                                          program.debug ? "DEBUG = True" : "DEBUG = False");
    return {{"run.py", replaceAll(script, "    return run.finish([])\n", body)}};
}

} // namespace clyde
