#include "plan/step_planner.h"

#include "data/arguments/value_spec.h"
#include "data/files/data_file.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>
#include <numeric>

namespace clyde {
namespace {

using ParameterKind = Parameter::Kind;
using ArgumentKind = protocol::KernelArgument::Kind;

bool isScalarParameter(const Parameter* parameter)
{
    return parameter != nullptr && parameter->kind == ParameterKind::Value &&
           parameter->type.kind == Type::Kind::Scalar;
}

bool isNullSpec(std::string_view spec)
{
    return lowercase(trim(spec)) == "null";
}

Size3 toSize3(std::vector<std::uint64_t> sizes, std::uint64_t filler)
{
    sizes.resize(3, filler);
    return {sizes[0], sizes[1], sizes[2]};
}

/// Each number of an element has a name, and a column in the viewers.
void requireModestType(const Parameter& parameter)
{
    constexpr std::uint64_t mostLeaves = 1U << 22U;
    if (const std::uint64_t count = leafCount(parameter.type); count > mostLeaves)
        throw Refusal(fmt::format("one {} holds {} numbers, and Clyde's limit is {}: pass its "
                                  "large array as a buffer of its own",
                                  parameter.type.name, groupedDigits(count),
                                  groupedDigits(mostLeaves)),
                      parameter.where);
}

protocol::BufferFacts factsOf(const PlannedBuffer& buffer, std::size_t index)
{
    const std::optional<ImageFormat>& format = buffer.contents.array->format;
    return {static_cast<unsigned>(index),
            buffer.name,
            buffer.access,
            buffer.contents.isUnset,
            format ? format->order->code : 0,
            format ? format->type->code : 0};
}

} // namespace

std::string StepPlanner::Unknown::title() const
{
    static const std::map<Kind, std::string_view> titles{{Kind::Variable, "the variable `{}`"},
                                                         {Kind::Define, "the define `{}`"},
                                                         {Kind::Parameter, "`{}`"},
                                                         {Kind::GlobalSize, "the global size"},
                                                         {Kind::LocalSize, "the local size"},
                                                         {Kind::Offset, "the offset"},
                                                         {Kind::WorkSize, "the work size"}};
    return fmt::format(fmt::runtime(titles.at(kind)), name);
}

/// Refuses a value that is asked for while it is being worked out.
class StepPlanner::InProgress {
public:
    InProgress(StepPlanner& planner, Unknown what)
        : all_(planner.inProgress_), what_(std::move(what))
    {
        if (!all_.insert(what_).second)
            throw Refusal(fmt::format("{} depends on itself", what_.title()));
    }
    InProgress(const InProgress&) = delete;
    InProgress& operator=(const InProgress&) = delete;
    ~InProgress() { all_.erase(what_); }

private:
    std::set<Unknown>& all_;
    Unknown what_;
};

Location placeOfKey(const Step& step, const std::string& key)
{
    const auto found = step.keyPlaces.find(key);
    return found != step.keyPlaces.end() ? found->second : step.where;
}

StepPlanner::StepPlanner(const PlanInputs& inputs, const Step& step, unsigned index,
                         const Signature& kernel, Plan& plan, Report& report)
    : inputs_(inputs), launch_(inputs.launch), step_(step), index_(index), kernel_(kernel),
      plan_(plan), report_(report), scope_([this](const std::string& name) { return lookUp(name); })
{
}

const std::string* StepPlanner::steered(const std::string& name)
{
    if (inputs_.steering == nullptr || findControl(launch_, name) == nullptr)
        return nullptr;
    const auto isShape = [this](const Unknown& unknown) {
        return unknown.kind == Unknown::Kind::Parameter
                   ? kernel_.parameter(unknown.name)->takesBuffer()
                   : unknown.name.empty();
    };
    if (passing_ == Passing::Nothing || std::ranges::any_of(inProgress_, isShape)) {
        plan_.shapingControls.insert(name);
        return nullptr;
    }
    ++frameUses_;
    return passing_ == Passing::Again ? inputs_.steering->controls.valueIn(plan_.frame, name)
                                      : nullptr;
}

Number StepPlanner::lookUp(const std::string& name)
{
    if (const Binding* variable = findBinding(launch_.variables, name)) {
        const InProgress guard(*this, {Unknown::Kind::Variable, name});
        const std::string* moved = steered(name);
        return evaluate(moved != nullptr ? *moved : variable->text, scope_);
    }
    const bool isSizeName =
        name.size() == 2 && contains("gl", name.substr(0, 1)) && contains("xyz", name.substr(1));
    const Parameter* parameter = kernel_.parameter(name);
    // A parameter with one of Clyde's own names may be given that very name.
    if (isScalarParameter(parameter) &&
        (!isSizeName || findBinding(step_.arguments, name) != nullptr) &&
        !((isSizeName || name == "frame") &&
          inProgress_.contains({Unknown::Kind::Parameter, name})))
        return loadNumber(reinterpret_cast<const std::byte*>(valueOf(*parameter).data()),
                          parameter->type.scalar);
    if (isSizeName)
        return sizeNamed(name);
    for (const Bindings* defines : {&launch_.defines, &inputs_.macros}) {
        if (const Binding* define = findBinding(*defines, name)) {
            const InProgress guard(*this, {Unknown::Kind::Define, name});
            return evaluate(define->text, scope_);
        }
    }
    if (contains(name, "."))
        return bufferProperty(name);
    if (name == "frame") {
        ++frameUses_;
        return plan_.frame;
    }

    std::vector<std::string> known;
    for (const Binding& variable : launch_.variables)
        known.push_back(variable.name);
    for (const Parameter& other : kernel_.parameters)
        if (isScalarParameter(&other))
            known.push_back(other.name);
    known.insert(known.end(), {"gx", "gy", "gz", "lx", "ly", "lz", "frame"});
    throw Refusal(fmt::format("there is no value called `{}`. {}", name, suggestName(name, known)));
}

Number StepPlanner::sizeNamed(const std::string& name)
{
    const auto axis = static_cast<std::size_t>(name[1] - 'x');
    const bool isGlobal = name[0] == 'g';
    // Each may be written in terms of the other, so what is given is read without the whole range.
    const std::vector<std::string>& given = isGlobal ? step_.global : step_.local;
    if (!given.empty())
        return toSize3(sizesOf(isGlobal ? Unknown::Kind::GlobalSize : Unknown::Kind::LocalSize), 1)
            .at(axis);
    const NDRange& whole = range();
    if (isGlobal)
        return whole.global.at(axis);
    if (!whole.local)
        throw Refusal(fmt::format(
            "`{}` is not known, since the driver chooses the local size: give one", name));
    return whole.local->at(axis);
}

Number StepPlanner::bufferProperty(const std::string& name)
{
    const std::string owner = name.substr(0, name.find('.'));
    const std::string property = name.substr(owner.size() + 1);
    std::optional<std::size_t> index;
    for (const Parameter& parameter : kernel_.parameters) {
        const Binding* given = findBinding(step_.arguments, parameter.name);
        const bool isIt =
            parameter.name == owner || (given != nullptr && trim(given->text) == owner);
        if (!index && parameter.takesBuffer() && isIt)
            index = bufferOf(parameter);
    }
    if (!index)
        index = plan_.bufferNamed(owner);
    if (!index)
        throw Refusal(fmt::format("`{}` is not a buffer of this step or of an earlier one", owner));

    const Array& array = *plan_.buffers[*index].contents.array;
    Shape shape = array.shape;
    if (shape.size() == 3 && shape[2] <= 4 && array.element.kind == Type::Kind::Scalar &&
        !array.format)
        shape.pop_back();
    const std::vector<std::string> properties{"width", "height", "depth", "length"};
    const auto axis =
        static_cast<std::size_t>(std::ranges::find(properties, property) - properties.begin());
    if (axis == properties.size())
        throw Refusal(
            fmt::format("a buffer has no `{}`. {}", property, suggestName(property, properties)));
    if (property == "length")
        return array.count();
    return axis < shape.size() ? shape[shape.size() - 1 - axis] : 1;
}

std::vector<std::uint64_t> StepPlanner::sizesOf(Unknown::Kind which)
{
    const auto [expressions, key] =
        which == Unknown::Kind::GlobalSize
            ? std::pair(step_.global, "global")
            : (which == Unknown::Kind::LocalSize ? std::pair(step_.local, "local")
                                                 : std::pair(step_.offset, "offset"));
    const Unknown unknown{which};
    const InProgress guard(*this, unknown);
    std::vector<std::uint64_t> sizes;
    try {
        if (expressions.size() > 3)
            throw Refusal(
                fmt::format("it has {} dimensions, and OpenCL has three", expressions.size()));
        for (const std::string& expression : expressions)
            sizes.push_back(evaluateSize(expression, scope_));
    } catch (const Refusal& refusal) {
        throw Refusal(fmt::format("T{}: {}", unknown.title().substr(1), refusal.what()),
                      placeOfKey(step_, key));
    }
    return sizes;
}

const NDRange& StepPlanner::range()
{
    if (range_) {
        frameUses_ += rangeFollowsFrame_ ? 1U : 0U;
        return *range_;
    }
    const InProgress guard(*this, {Unknown::Kind::WorkSize});
    const auto global = sizesOf(Unknown::Kind::GlobalSize);
    const auto local = sizesOf(Unknown::Kind::LocalSize);
    const auto offset = sizesOf(Unknown::Kind::Offset);
    if (!global.empty() && std::max(local.size(), offset.size()) > global.size())
        throw Refusal(fmt::format("The global size has {}, but the {} has {}: give both the same",
                                  counted(global.size(), "dimension"),
                                  local.size() > global.size() ? "local size" : "offset",
                                  std::max(local.size(), offset.size())),
                      placeOfKey(step_, "global"));

    NDRange range{static_cast<unsigned>(global.size()), toSize3(global, 1),
                  local.empty() ? kernel_.requiredLocal : toSize3(local, 1), toSize3(offset, 0)};
    if (!global.empty())
        return range_.emplace(range);

    range.dimensions = static_cast<unsigned>(
        std::max({std::size_t{kernel_.dimensions}, local.size(), offset.size()}));
    for (unsigned axis = range.dimensions; axis < 3 && range.local; ++axis)
        if (range.local->at(axis) > 1)
            range.dimensions = axis + 1;
    const Size3 wanted = range.global = guessGlobal(range.dimensions, sizeHints());
    StepReport& report = report_.steps.at(index_);
    report.globalIsGuess = true;
    report.localIsGuess = !range.local && kernel_.usesLocalMemory;
    if (report.localIsGuess) {
        Size3 guessed = guessLocal(kernel_, range.dimensions, inputs_.device.limits());
        // The kernel may have no guard against padding, so the group gives way.
        for (std::size_t axis = 0; axis < 3; ++axis)
            guessed.at(axis) = std::gcd(guessed.at(axis), wanted.at(axis));
        range.local = guessed;
    }
    for (std::size_t axis = 0; axis < 3 && range.local; ++axis)
        if (const std::uint64_t size = range.local->at(axis); size > 0)
            range.global.at(axis) = (wanted.at(axis) + size - 1) / size * size;
    if (range.global != wanted)
        unpadded_ = wanted;
    return range_.emplace(range);
}

std::string StepPlanner::specOf(const Parameter& parameter)
{
    if (const Binding* given = findBinding(step_.arguments, parameter.name))
        return std::string(trim(given->text));
    if (findBinding(parameter.takesBuffer() ? launch_.buffers : launch_.variables,
                    parameter.name) != nullptr)
        return parameter.name;
    if (plan_.hasFrames && parameter.name == "frame" && isScalarParameter(&parameter))
        return parameter.name;
    if (parameter.kind == ParameterKind::Local)
        return guessLocalSpec(parameter);
    return parameter.takesBuffer() ? guessBufferSpec(parameter)
                                   : guessValue(parameter, dataSizes());
}

std::vector<std::uint8_t> StepPlanner::valueOf(const Parameter& parameter)
{
    requireModestType(parameter);
    const InProgress guard(*this, {Unknown::Kind::Parameter, parameter.name});
    std::vector<std::uint8_t> bytes(parameter.type.size);
    const std::string* moved = findBinding(launch_.variables, parameter.name) == nullptr
                                   ? steered(parameter.name)
                                   : nullptr;
    writeValue(moved != nullptr ? *moved : specOf(parameter), parameter.type, scope_,
               reinterpret_cast<std::byte*>(bytes.data()));
    return bytes;
}

ArrayCache::Entry StepPlanner::load(const std::string& spec, BufferTarget target)
{
    target.sizeLimit = inputs_.device.largestAllocation;
    BufferSpec parsed = parseBufferSpec(spec, std::move(target), scope_);
    if (inputs_.launch.lentArrays.contains(parsed.path))
        parsed.lent = inputs_.launch.lentArrays.at(parsed.path);
    else if (parsed.kind == BufferSpec::Kind::File)
        report_.dataFiles.push_back(parsed.path);
    ArrayCache::Entry entry = inputs_.arrays.get(parsed);
    if (parsed.kind == BufferSpec::Kind::File &&
        isScaledUnasked(parsed.path, parsed.selectors, parsed.target))
        addFinding({.message = fmt::format("`{}` gets the values of {} scaled to 0..1",
                                           parsed.target.name, parsed.path),
                    .severity = Severity::Warning,
                    .advice = "Add `:scaled` to the file's name if that is what you want, or "
                              "`:stored` for 0 to 255."});
    return entry;
}

SharedArray StepPlanner::arrayLike(const Array& model, const std::string& name,
                                   const std::string& spec)
{
    const auto dimensions = static_cast<unsigned>(model.format ? model.shape.size() : 0);
    return load(spec, {name, model.element, dimensions, model.format}).array;
}

std::size_t StepPlanner::addBuffer(const std::string& name, const std::string& spec,
                                   const Parameter& parameter)
{
    requireModestType(parameter);
    ArrayCache::Entry contents = load(spec, {.name = name,
                                             .element = parameter.type,
                                             .imageDimensions = parameter.imageDimensions,
                                             .imageKind = parameter.imageKind});
    std::string_view text = spec;
    plan_.buffers.push_back({name, std::move(contents), takeAccess(text), parameter.imageKind});
    return plan_.buffers.size() - 1;
}

std::optional<std::size_t> StepPlanner::bufferOf(const Parameter& parameter)
{
    if (const auto known = bound_.find(parameter.name); known != bound_.end())
        return known->second;
    const InProgress guard(*this, {Unknown::Kind::Parameter, parameter.name});
    const std::string spec = specOf(parameter);
    if (isNullSpec(spec) && parameter.kind != ParameterKind::Image)
        return std::nullopt;

    const Binding* named = findBinding(launch_.buffers, spec);
    const Parameter* twin = kernel_.parameter(spec);
    std::optional<std::size_t> index = plan_.bufferNamed(spec);
    // The name of another parameter means its buffer, unless that would be a guess and an earlier
    // step has left one of the name.
    if (named == nullptr && twin != nullptr && twin != &parameter && twin->takesBuffer() &&
        (!index || findBinding(step_.arguments, spec) != nullptr)) {
        index = bufferOf(*twin);
    } else if (!index && named != nullptr) {
        try {
            index = addBuffer(spec, named->text, parameter);
        } catch (const Refusal& refusal) {
            throw Refusal(fmt::format("the buffer `{}`: {}", spec, refusal.what()), named->where);
        }
    } else if (!index) {
        std::vector<std::string> names;
        for (const Binding& buffer : launch_.buffers)
            names.push_back(buffer.name);
        if (isIdentifier(spec) && !names.empty())
            throw Refusal(
                fmt::format("there is no buffer `{}`. {}", spec, suggestName(spec, names)));
        const bool isTaken = plan_.bufferNamed(parameter.name) ||
                             findBinding(launch_.buffers, parameter.name) != nullptr;
        index =
            addBuffer(isTaken ? fmt::format("{}_{}", parameter.name, index_ + 1) : parameter.name,
                      spec, parameter);
        plan_.buffers.back().isGuess = findBinding(step_.arguments, parameter.name) == nullptr;
    }
    if (!index)
        return index;
    const Array& array = *plan_.buffers[*index].contents.array;
    if ((array.format ? array.shape.size() : 0) != parameter.imageDimensions ||
        plan_.buffers[*index].imageKind != parameter.imageKind)
        throw Refusal(fmt::format(
            "`{}` is {}, which does not suit a {}", spec,
            array.format
                ? "an " + imageTypeName(plan_.buffers[*index].imageKind, array.shape.size()) + "_t"
                : "a buffer",
            parameter.typeName));
    return bound_[parameter.name] = *index;
}

protocol::KernelArgument StepPlanner::argumentFor(const Parameter& parameter,
                                                  std::optional<std::uint64_t>& fact)
{
    switch (parameter.kind) {
    case ParameterKind::Value: {
        protocol::KernelArgument argument{.value = valueOf(parameter)};
        if (parameter.type.kind == Type::Kind::Scalar && !isFloating(parameter.type.scalar))
            fact = integerBitsAt(reinterpret_cast<const std::byte*>(argument.value.data()),
                                 parameter.type.scalar);
        return argument;
    }
    case ParameterKind::Local:
        fact = parseLocalSpec(specOf(parameter), parameter.type.size, scope_);
        return {ArgumentKind::Local, fact.value_or(0)};
    case ParameterKind::Sampler:
        fact = parseSampler(specOf(parameter));
        return {ArgumentKind::Sampler, fact.value_or(0)};
    case ParameterKind::Unsupported:
        throw Refusal(fmt::format("Clyde cannot pass a {}", parameter.typeName), parameter.where);
    default:
        break;
    }
    const auto index = bufferOf(parameter);
    fact = 0;
    if (!index)
        return {ArgumentKind::Null};
    PlannedBuffer& buffer = plan_.buffers[*index];
    buffer.mayBeWritten = buffer.mayBeWritten || parameter.mayBeWritten;
    buffer.isOutput = buffer.isOutput || parameter.seemsWritten;
    buffer.mayBeRead = buffer.mayBeRead || parameter.mayBeRead;
    const Array& array = *buffer.contents.array;
    fact = array.format ? array.count() : array.bytes.size();
    used_.insert(*index);
    return {ArgumentKind::Buffer, *index};
}

void StepPlanner::addFinding(Finding finding)
{
    finding.step = index_;
    report_.findings.push_back(std::move(finding));
}

void StepPlanner::checkArgumentNames()
{
    for (const Binding& given : step_.arguments)
        if (kernel_.parameter(given.name) == nullptr)
            addFinding(
                {.message = fmt::format("`{}` has no parameter `{}`. {}", kernel_.name, given.name,
                                        suggestName(given.name, kernel_.parameterNames())),
                 .where = given.where});
}

void StepPlanner::planArgument(const Parameter& parameter, PlannedStep& planned)
{
    const Binding* given = findBinding(step_.arguments, parameter.name);
    ArgumentReport argument{.name = parameter.name, .isGuess = given == nullptr};
    std::optional<std::uint64_t>& fact = planned.facts.arguments.emplace_back();
    try {
        argument.spec = parameter.kind == ParameterKind::Unsupported ? "" : specOf(parameter);
        const std::uint64_t frameUses = frameUses_;
        passing_ = parameter.kind == ParameterKind::Value ? Passing::First : Passing::Nothing;
        planned.arguments.push_back(argumentFor(parameter, fact));
        if (frameUses_ != frameUses && (!step_.runsOnce || inputs_.steering != nullptr) &&
            !parameter.takesBuffer())
            planned.followsFrame.push_back(static_cast<unsigned>(planned.arguments.size() - 1));
        if (parameter.kind == ParameterKind::Value && parameter.type.kind != Type::Kind::Scalar)
            planned.facts.composites.emplace(planned.arguments.size() - 1,
                                             planned.arguments.back().value);
        if (const auto index = planned.arguments.back().number;
            planned.arguments.back().kind == ArgumentKind::Buffer) {
            argument.buffer = plan_.buffers[index].name;
            planned.facts.buffers[static_cast<unsigned>(planned.facts.arguments.size() - 1)] =
                factsOf(plan_.buffers[index], index);
        }
    } catch (const Refusal& refusal) {
        argument.problem = refusal.what();
        Finding finding = refusal.finding;
        finding.message = fmt::format("Argument `{}`{}: {}", parameter.name,
                                      given != nullptr ? "" : " (a guess)", refusal.what());
        finding.buffer = parameter.name;
        if (finding.where.file.empty() && given != nullptr)
            finding.where = given->where;
        // A work size that is wrong has been reported, and spoils every guess.
        if (given != nullptr || report_.status() == Status::Ok)
            addFinding(std::move(finding));
    }
    passing_ = Passing::Nothing;
    report_.steps.at(index_).arguments.push_back(std::move(argument));
}

void StepPlanner::addAssertBuffers(PlannedStep& planned)
{
    for (const auto& [scalar, spec] :
         {std::pair(Scalar::ULong, "zeros[2]"), std::pair(Scalar::Float, "zeros[1]")}) {
        const std::size_t index = addBuffer("", spec, {.type = Type::of(scalar)});
        plan_.buffers[index].isHidden = true;
        planned.arguments.push_back({ArgumentKind::Buffer, index});
        planned.facts.arguments.emplace_back(plan_.buffers[index].contents.array->bytes.size());
    }
}

std::optional<Finding> StepPlanner::planSizes(PlannedStep& planned)
{
    const std::uint64_t frameUses = frameUses_;
    report_.steps.at(index_).range = planned.facts.range = range();
    rangeFollowsFrame_ = frameUses_ != frameUses;
    KernelLimits limits = inputs_.device.limits(launch_.options);
    planned.facts.mayBeUneven = limits.allowsUnevenGroups && (!range().local || range().isUneven());
    limits.requiredLocal = kernel_.requiredLocal;
    planned.repeat = step_.repeat.empty() ? 1 : sizeOf(step_.repeat);
    report_.steps.at(index_).repeat = planned.repeat;
    if (planned.repeat == 0)
        throw Refusal("`repeat` is 0: use 1 or more", placeOfKey(step_, "repeat"));
    planned.sizesFollowFrame = frameUses_ != frameUses && !step_.runsOnce;
    const auto problem = checkRange(range(), limits);
    if (!problem)
        return std::nullopt;
    return Finding{.kind = FindingKind::Launch,
                   .message = problem->message,
                   .where = placeOfKey(step_, "local"),
                   .fixes = problem->fixes};
}

void StepPlanner::followFrame(PlannedStep& planned)
{
    if (planned.runsOnce && plan_.frame > 0)
        return;
    std::string subject;
    try {
        passing_ = Passing::Nothing;
        if (planned.sizesFollowFrame) {
            const std::optional<Size3> local = std::exchange(range_, std::nullopt)->local;
            unpadded_.reset();
            if (range().local != local)
                throw Refusal("The local size cannot change from frame to frame: use one for all",
                              placeOfKey(step_, "local"));
            if (std::optional<Finding> problem = planSizes(planned))
                throw Refusal(std::move(*problem));
        }
        for (const unsigned index : planned.followsFrame) {
            const Parameter& parameter = kernel_.parameters[index];
            subject = parameter.name;
            passing_ = parameter.kind == ParameterKind::Value ? Passing::Again : Passing::Nothing;
            protocol::KernelArgument argument =
                argumentFor(parameter, planned.facts.arguments[index]);
            if (argument.number != planned.arguments[index].number)
                throw Refusal("its size cannot change from frame to frame: use the largest");
            planned.arguments[index] = std::move(argument);
        }
    } catch (const Refusal& refusal) {
        Finding finding = refusal.finding;
        if (!subject.empty())
            finding.message = fmt::format("Argument `{}`: {}", subject, finding.message);
        if (const Binding* given = findBinding(step_.arguments, subject))
            finding.where = given->where;
        finding.step = index_;
        finding.frame = plan_.frame;
        throw Refusal(std::move(finding));
    }
}

void StepPlanner::run()
{
    report_.steps.at(index_).kernel = kernel_.name;
    PlannedStep planned{&kernel_,
                        step_.where,
                        {},
                        {.kernel = kernel_.name, .maxGroupSize = inputs_.device.maxGroupSize}};
    planned.runsOnce = step_.runsOnce;
    checkArgumentNames();
    try {
        std::optional<Finding> problem = planSizes(planned);
        if (volume(range().global) == 0 && !planned.sizesFollowFrame &&
            inputs_.device.limits(launch_.options).allowsEmptyRange)
            addFinding({.kind = FindingKind::Launch,
                        .message = "The global size is 0, so no work-item runs",
                        .where = placeOfKey(step_, "global"),
                        .severity = Severity::Warning});
        if (problem)
            addFinding(std::move(*problem));
    } catch (const Refusal& refusal) {
        addFinding(refusal.finding);
    }
    for (const Parameter& parameter : kernel_.parameters)
        planArgument(parameter, planned);
    for (unsigned second = 0; second < planned.arguments.size(); ++second) {
        for (unsigned first = 0; first < second; ++first) {
            const protocol::KernelArgument& a = planned.arguments[first];
            const protocol::KernelArgument& b = planned.arguments[second];
            if (a.kind == ArgumentKind::Buffer && b.kind == a.kind && b.number == a.number)
                planned.facts.aliases.push_back({first, second});
        }
    }
    report_.steps.at(index_).dataSize = paddedDataSize(planned);
    if (kernel_.usesAssertParameters)
        addAssertBuffers(planned);
    plan_.steps.push_back(std::move(planned));
}

} // namespace clyde
