#include "data/arguments/value_spec.h"
#include "embedded/hostHeader.h"
#include "embedded/hostProject.h"
#include "hosts/host_program.h"
#include "model/text.h"

#include <cmath>
#include <fmt/core.h>

namespace clyde {
namespace {

std::string cppNumber(const Number& number, Scalar scalar)
{
    const std::string text = toText(number);
    if (std::isnan(toDouble(number)))
        return "NAN";
    if (std::isinf(toDouble(number)))
        return toDouble(number) < 0 ? "-INFINITY" : "INFINITY";
    if (isFloating(scalar))
        return text + (text.find_first_of(".e") == std::string::npos ? ".0" : "") +
               (scalar == Scalar::Float ? "f" : "");
    if (number == Number(INT64_MIN))
        return "CL_LONG_MIN";
    return scalar == Scalar::ULong ? text + "u" : text;
}

std::string cppValue(const std::vector<std::uint8_t>& value, const Type& type)
{
    const auto* bytes = reinterpret_cast<const std::byte*>(value.data());
    if (!type.isNumeric() || type.scalar == Scalar::Half)
        return fmt::format(
            "/* {} */ host::Bytes{{{}}}", excerpt(valueText(bytes, type), 200),
            join(mapped(value, [](std::uint8_t byte) { return std::to_string(byte); }), ", "));
    const std::string lanes =
        join(mapped(leavesOf(type),
                    [&](const Leaf& leaf) {
                        return cppNumber(loadNumber(bytes + leaf.offset, leaf.scalar), leaf.scalar);
                    }),
             ", ");
    return type.kind == Type::Kind::Scalar
               ? fmt::format("cl_{}{{{}}}", infoOf(type.scalar).name, lanes)
               : fmt::format("cl_{}{}{{{{{}}}}}", infoOf(type.scalar).name, type.count, lanes);
}

std::string cppArgument(const Plan& plan, const protocol::KernelArgument& argument,
                        const Parameter& parameter)
{
    using Kind = protocol::KernelArgument::Kind;
    if (argument.kind == Kind::Value)
        return cppValue(argument.value, parameter.type);
    if (argument.kind == Kind::Local)
        return fmt::format("cl::Local({})", argument.number);
    if (argument.kind == Kind::Null)
        return "cl::Buffer()";
    if (argument.kind == Kind::Buffer)
        return fmt::format("run[{}]", stringLiteral(plan.buffers[argument.number].name));
    const std::vector<std::string> settings =
        samplerSettings(static_cast<unsigned>(argument.number));
    return fmt::format("cl::Sampler(run.context, {}, CL_ADDRESS_{}, CL_FILTER_{})",
                       settings[0] == "normalized" ? "CL_TRUE" : "CL_FALSE", uppercase(settings[1]),
                       uppercase(settings[2]));
}

std::string cppBuffer(const HostProgram& program, std::size_t index)
{
    const PlannedBuffer& buffer = program.plan.buffers[index];
    const Array& array = *buffer.contents.array;
    const bool isShownAsBytes =
        !array.element.isNumeric() || array.bytes.size() % array.element.size != 0;
    const ScalarInfo& scalar = infoOf(isShownAsBytes ? Scalar::UChar : array.element.scalar);
    const std::string file = program.dataFile(index);
    const std::string contents =
        file.empty()
            ? fmt::format("host::zeros<cl_{}>({})", scalar.name, array.bytes.size() / scalar.size)
            : fmt::format("run.load<cl_{}>({})", scalar.name, stringLiteral(file));
    if (!array.format)
        return fmt::format("    run.addBuffer({}, {});\n", stringLiteral(buffer.name), contents);
    const Shape region(array.shape.rbegin(), array.shape.rend());
    return fmt::format("    run.addImage({}, {}, {{CL_{}, CL_{}}}, {{{}}}, CL_MEM_{},\n            "
                       "     CL_MEM_OBJECT_{});\n",
                       stringLiteral(buffer.name), contents, uppercase(array.format->order->name),
                       uppercase(array.format->type->name),
                       replaceAll(shapeText(region), " x", ","), accessFlagOf(buffer),
                       uppercase(imageTypeName(buffer.imageKind, array.shape.size())));
}

std::string cppStep(const HostProgram& program, const PlannedStep& step)
{
    const NDRange& range = step.facts.range;
    std::string text =
        fmt::format("\n    run.launch({{.kernel = {}, .global = {{{}}}",
                    stringLiteral(step.kernel->name), sizeList(range.global, range.dimensions));
    if (range.local)
        text += fmt::format(", .local = {{{}}}", sizeList(*range.local, range.dimensions));
    if (range.offset != Size3{})
        text += fmt::format(", .offset = {{{}}}", sizeList(range.offset, range.dimensions));
    if (step.repeat > 1)
        text += fmt::format(", .repeat = {}", step.repeat);
    text += step.kernel->usesAssertParameters ? ", .takesAssertBuffers = true}" : "}";
    for (std::size_t i = 0; i < step.kernel->parameters.size(); ++i) {
        const Parameter& parameter = step.kernel->parameters[i];
        const std::string file = program.valuesFile(step, i);
        text += fmt::format(",\n               /* {} */ {}", parameter.name,
                            file.empty() ? cppArgument(program.plan, step.arguments[i], parameter)
                                         : fmt::format("run.valueIn({}, frame, {})",
                                                       stringLiteral(file), parameter.type.size));
    }
    return text + ");\n";
}

std::string cppFrames(const HostProgram& program)
{
    const Plan& plan = program.plan;
    std::string frame;
    for (const PlannedStep& step : plan.steps)
        frame += step.runsOnce && plan.frames > 1
                     ? "\n    if (frame == 0)" + indented(cppStep(program, step))
                     : cppStep(program, step);
    for (const auto& [first, second] : plan.swaps)
        frame += fmt::format("    run.swap({}, {});\n", stringLiteral(plan.buffers[first].name),
                             stringLiteral(plan.buffers[second].name));
    if (plan.frames == 1)
        return frame;
    return fmt::format("\n    for (std::size_t frame = 0; frame < {}; ++frame) {{{}    }}\n",
                       plan.frames, indented(frame));
}

} // namespace

std::map<std::string, std::string> cppProject(const HostProgram& program)
{
    const auto define = [](const Binding& each) {
        return fmt::format("{{{}, {}}}", stringLiteral(each.name), stringLiteral(each.text));
    };
    std::string body =
        fmt::format("    run.build({}, {{{}}}, {});\n\n", stringLiteral(program.source),
                    join(mapped(program.defines, define), ", "), stringLiteral(program.options));
    std::vector<std::string> outputs;
    for (std::size_t i = 0; i < program.plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = program.plan.buffers[i];
        body += buffer.isHidden ? "" : cppBuffer(program, i);
        if (buffer.isOutput)
            outputs.push_back(stringLiteral(buffer.name));
    }
    body += cppFrames(program);
    const std::string main = fmt::format(R"(// SPDX-License-Identifier: MIT-0
//
//     cmake -S . -B build && cmake --build build && build/run --help

#include "host.hpp"

int main(int argc, char** argv)
try {{
    host::Run run(argc, argv, /* debug */ {});
{}
    return run.finish({{{}}});
}} catch (const std::exception& error) {{
    return host::complain(error);
}}
)",
                                         program.debug, body, join(outputs, ", "));
    return {{"main.cpp", main},
            {"host.hpp", std::string(embedded::hostHeader)},
            {"CMakeLists.txt", std::string(embedded::hostProject)}};
}

} // namespace clyde
