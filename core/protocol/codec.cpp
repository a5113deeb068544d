#include "protocol/codec.h"

#include "protocol/frontend_messages.h"
#include "protocol/journal.h"
#include "protocol/worker_messages.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names

// The binding stops compiling when a struct gains a field that is not listed here.
#define CLYDE_FIELDS(Struct, ...)                                                                  \
    template <typename Archive>                                                                    \
    void serialize(Archive& archive, Struct& described)                                            \
    {                                                                                              \
        auto& [__VA_ARGS__] = described;                                                           \
        archive(__VA_ARGS__);                                                                      \
    }

#define CLYDE_MESSAGE(Message)                                                                     \
    template std::string encode(const Message&);                                                   \
    template Message decode<Message>(std::string_view);

// NOLINTEND(bugprone-macro-parentheses)

namespace clyde::protocol {

/// Reads what cereal's binary archive writes. That one believes any length, and a message may come
/// from another machine, or from a helper whose memory a kernel has overwritten.
class BoundedInput : public cereal::InputArchive<BoundedInput, cereal::AllowEmptyClassElision> {
public:
    explicit BoundedInput(std::string_view bytes) : InputArchive(this), rest_(bytes) {}

    void require(std::uint64_t size) const
    {
        if (size > rest_.size())
            throw cereal::Exception("A helper's message is damaged");
    }

    void take(void* data, std::size_t size)
    {
        require(size);
        rest_.remove_prefix(rest_.copy(static_cast<char*>(data), size));
    }

private:
    std::string_view rest_;
};

template <typename T>
    requires std::is_arithmetic_v<T>
void load(BoundedInput& archive, T& value)
{
    std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T> stored{};
    archive.take(&stored, sizeof stored);
    value = static_cast<T>(stored);
}

template <typename T>
void load(BoundedInput& archive, cereal::BinaryData<T>& block)
{
    archive.take(block.data, block.size);
}

template <typename T>
void serialize(BoundedInput& archive, cereal::NameValuePair<T>& pair)
{
    archive(pair.value);
}

template <typename T>
void serialize(BoundedInput& archive, cereal::SizeTag<T>& tag)
{
    archive(tag.size);
    archive.require(tag.size);
}

} // namespace clyde::protocol

template <>
struct cereal::traits::detail::get_output_from_input<clyde::protocol::BoundedInput> {
    using type = cereal::BinaryOutputArchive;
};

namespace clyde {

CLYDE_FIELDS(Location, file, line, column)
CLYDE_FIELDS(Note, where, message)
CLYDE_FIELDS(NamedValue, name, lanes)
CLYDE_FIELDS(Touch, first, size, interval)
CLYDE_FIELDS(Sample, globalId, localId, groupId, values, hasIds, touch)
CLYDE_FIELDS(NDRange, dimensions, global, local, offset)
CLYDE_FIELDS(Finding, kind, message, where, severity, advice, buffer, element, step, count,
             countIsExact, related, samples, dimensions, fixes, otherAccesses)
CLYDE_FIELDS(Binding, name, text, where)
CLYDE_FIELDS(Pointee, size, space)
CLYDE_FIELDS(Type, kind, scalar, count, size, name, fields, pointee)
CLYDE_FIELDS(Field, name, offset, type)
CLYDE_FIELDS(Parameter, name, typeName, kind, type, where, imageDimensions, mayBeWritten, seemsRead,
             seemsWritten)
CLYDE_FIELDS(Signature, name, where, parameters, usesAssertParameters, requiredLocal, dimensions,
             usesLocalMemory, localArrayShape, recursion)
CLYDE_FIELDS(Property, name, group, title, value, text, items, isSummary)
CLYDE_FIELDS(Declaration, kind, name, text, where, lastLine, compound, owner)
CLYDE_FIELDS(Occurrence, line, column, declaration)
CLYDE_FIELDS(FileIndex, occurrences, skipped, includes)
CLYDE_FIELDS(SourceIndex, declarations, files)
CLYDE_FIELDS(Builtin, signatures, description)
CLYDE_FIELDS(CommandTimes, queued, submitted, started, ended)
CLYDE_FIELDS(KernelResources, kernel, localMemory, privateMemory, largestGroup, preferredMultiple,
             registers, spilledBytes)
CLYDE_FIELDS(Work, read, written, flops)
CLYDE_FIELDS(Probe, line, expression, visit, name)
CLYDE_FIELDS(TracedType, type, isPointer, space)
CLYDE_FIELDS(TracedVariable, name, type, scopeBegin, scopeEnd, isOwn)
CLYDE_FIELDS(TracePoint, kind, where, offset, function, variable, parameter, type, text, slot,
             words)
CLYDE_FIELDS(TraceTable, variables, points, firstEvent)
CLYDE_FIELDS(StridedAccess, where, text, size, stride, isRegular)
CLYDE_FIELDS(CountTable, regions, accesses, branches)
CLYDE_FIELDS(Device, platformIndex, index, name, platform, type, isSimulator, globalMemory,
             largestAllocation, localMemory, constantMemory, maxGroupSize, maxItemSizes,
             addressBits, hasImages, extensions, properties, driverFile, loadedPlatformIndex, host)
CLYDE_FIELDS(DeviceList, devices, problems)
CLYDE_FIELDS(SiteValue, name, scalar, lanes, mayBeSkipped)
CLYDE_FIELDS(IndexedArray, text, name, length)
CLYDE_FIELDS(Site, kind, where, related, text, values, function, firstWord, recordWords, verb,
             arrays, elementSize, alignment, variable, unguardedAxis)
CLYDE_FIELDS(MemoryObject, name, elementSize, isArgument)
CLYDE_FIELDS(CallSite, where, caller, firstPath)
CLYDE_FIELDS(FunctionEntry, name, calls)
CLYDE_FIELDS(ShadowedObject, name, parameter, size, shape, elementSize, isLocal, granule, words,
             firstRunIsExact, isAlikeInAllGroups)
CLYDE_FIELDS(ShadowSlot, where, macros, function, verb, isAtomic, isVolatile, isCopy)
CLYDE_FIELDS(ShadowedKernel, objects, handMadeOrder, subGroupOrder, barriersWithoutFence)
CLYDE_FIELDS(ShadowTable, objects, slots, kernels, hasNearWords, nearIntervals, marksItems)
CLYDE_FIELDS(SiteTable, sites, objects, functions, headerWords, poolStart)

CLYDE_FIELDS(CaptureFilter, kernels, launches, sizeLimit, keepsOutputs)
CLYDE_FIELDS(BundledFile, name, origin, text)

namespace protocol {

CLYDE_FIELDS(RecordedUnit, name, options)
CLYDE_FIELDS(RecordedProgram, files, units, linkOptions, problem)
CLYDE_FIELDS(RecordedMemory, size, whole, offset, channelOrder, channelType, imageShape, before,
             after)
CLYDE_FIELDS(RecordedArgument, size, bytes, memory, sampler)
CLYDE_FIELDS(RecordedLaunch, kernel, number, program, device, range, arguments, memories, problem,
             error, seconds)

CLYDE_FIELDS(Analyse, source, unsavedText, includes, defines, options, debug, addressBits,
             deviceMacros, onlyDiagnoses)
CLYDE_FIELDS(Analysis, macrosToAsk, findings, kernels, plainSource, isAccepted, hasErrorInAssertion,
             sources, lineMacroUses)
CLYDE_FIELDS(StepFacts, kernel, range, maxGroupSize, arguments, aliases)
CLYDE_FIELDS(HiddenArgument, kind, parameter, object)
CLYDE_FIELDS(Rewrite, checks, steps, useProofs, isFrugal, watchLoops, announcesGroups, counting,
             look, probe, followsRaces, racyObjects, localMemory, runsGroupsSerially)
CLYDE_FIELDS(Rewritten, source, table, unchecked, accesses, hiddenArguments, screenedKernels,
             shadow, counts, trace, probedType)
CLYDE_FIELDS(Place, where, macros, copiesPadding)
CLYDE_FIELDS(Places, places)
CLYDE_FIELDS(LocatePlaces, places)
CLYDE_FIELDS(MeasureExtents, step)
CLYDE_FIELDS(Extents, bytes)
CLYDE_FIELDS(LocateLog, log, isOfRewritten)
CLYDE_FIELDS(LogFindings, findings)

CLYDE_FIELDS(OpenDevice, platform, device)
CLYDE_FIELDS(ProbeMacros, names, options)
CLYDE_FIELDS(ProbedMacros, macros)
CLYDE_FIELDS(Build, source, options)
CLYDE_FIELDS(BuiltKernel, maxGroupSize, localMemory)
CLYDE_FIELDS(Built, program, log, error, kernels)
CLYDE_FIELDS(BufferLayout, name, contents, size, isZero, channelOrder, channelType, imageShape)
CLYDE_FIELDS(SetBuffers, buffers, keepInputs)
CLYDE_FIELDS(MissingContents, buffers)
CLYDE_FIELDS(Upload, buffer)
CLYDE_FIELDS(Download, buffer)
CLYDE_FIELDS(Transferred, ms, times)
CLYDE_FIELDS(ResetBuffers, skipped)
CLYDE_FIELDS(DescribeProgram, program)
CLYDE_FIELDS(DescribedProgram, kernels, binary)
CLYDE_FIELDS(Disassemble, binary)
CLYDE_FIELDS(Disassembly, text)
CLYDE_FIELDS(KernelArgument, kind, number, value)
CLYDE_FIELDS(RunKernel, program, kernel, range, arguments, repeat, logHeaderWords, logPoolStart,
             resultsTellLength, isGuarded)
CLYDE_FIELDS(Ran, kernelMs, logWords, resultWords, localSize, times)

template <typename Archive, typename Message>
    requires std::is_empty_v<Message>
void serialize(Archive& /*archive*/, Message& /*message*/)
{
}

template <typename Message>
std::string encode(const Message& message)
{
    std::ostringstream stream;
    cereal::BinaryOutputArchive archive(stream);
    archive(message);
    return std::move(stream).str();
}

template <typename Message>
Message decode(std::string_view bytes)
{
    BoundedInput archive(bytes);
    Message message;
    archive(message);
    return message;
}

void sendRefusal(os::Channel& channel, const Finding& finding)
{
    sendMessage(channel, Answer<Done>(finding));
}

void abandonRequest(const Finding& finding)
{
    const std::string bytes = encode(Answer<Done>(finding));
    static_cast<void>(std::fwrite(bytes.data(), 1, bytes.size(), stdout));
    static_cast<void>(std::fflush(stdout));
    std::_Exit(abandonedStatus);
}

CLYDE_MESSAGE(CaptureFilter)
CLYDE_MESSAGE(RecordedProgram)
CLYDE_MESSAGE(RecordedLaunch)

CLYDE_MESSAGE(FrontendRequest)
CLYDE_MESSAGE(Answer<Analysis>)
CLYDE_MESSAGE(Answer<Rewritten>)
CLYDE_MESSAGE(Answer<Extents>)
CLYDE_MESSAGE(Answer<LogFindings>)
CLYDE_MESSAGE(Answer<Places>)
CLYDE_MESSAGE(Answer<SourceIndex>)
CLYDE_MESSAGE(Answer<Builtins>)
CLYDE_MESSAGE(Answer<Disassembly>)
CLYDE_MESSAGE(Answer<DescribedProgram>)
CLYDE_MESSAGE(Answer<std::vector<Property>>)

CLYDE_MESSAGE(WorkerRequest)
CLYDE_MESSAGE(Answer<Done>)
CLYDE_MESSAGE(Answer<DeviceList>)
CLYDE_MESSAGE(Answer<ProbedMacros>)
CLYDE_MESSAGE(Answer<Built>)
CLYDE_MESSAGE(Answer<MissingContents>)
CLYDE_MESSAGE(Answer<Transferred>)
CLYDE_MESSAGE(Answer<Ran>)

} // namespace protocol
} // namespace clyde
