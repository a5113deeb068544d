#include "parsers.h"

#include "checks/deep/oclgrind_log.h"
#include "data/arguments/buffer_spec.h"
#include "data/arguments/value_spec.h"
#include "data/files/csv.h"
#include "data/files/npy.h"
#include "data/launches/launch_file.h"
#include "frontend/service/driver_log.h"
#include "model/remote.h"
#include "protocol/codec.h"
#include "protocol/journal.h"
#include "protocol/worker_messages.h"
#include "source/embedded_source.h"

#include <algorithm>
#include <sys/mman.h>
#include <unistd.h>

namespace clyde::fuzz {
namespace {

using namespace std::string_literals;

constexpr std::uint64_t sizeLimit = 1U << 16U;

void require(bool holds, const char* promise)
{
    if (!holds)
        throw std::logic_error(promise);
}

template <typename Work>
bool isAccepted(Work&& work)
{
    try {
        work();
        return true;
    } catch (const Refusal& refusal) {
        require(!refusal.finding.message.empty(), "a refusal says why");
        return false;
    }
}

/// True if any type takes it.
template <typename Read>
bool readAsEachType(Read&& read)
{
    const Type pair{Type::Kind::Array, {}, 2, 8, "int[2]", {{"", 0, Type::of(Scalar::Int)}}};
    const Type body{Type::Kind::Struct,
                    {},
                    1,
                    12,
                    "Body",
                    {{"mass", 0, Type::of(Scalar::Float)}, {"ids", 4, pair}}};
    bool isTaken = false;
    for (const Type& type :
         {Type::of(Scalar::Char), Type::of(Scalar::Float, 3), Type::of(Scalar::Double), body})
        isTaken |= isAccepted([&] {
            const Array array = read(type);
            require(array.count() > 0 &&
                        checkedProduct(array.shape, array.element.size) == array.bytes.size(),
                    "an array is as large as its shape");
        });
    return isTaken;
}

std::string fileHolding(const std::string& bytes)
{
    static const int file = memfd_create("input", MFD_CLOEXEC);
    require(ftruncate(file, 0) == 0 &&
                pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
            "the input can be written");
    return "/proc/self/fd/" + std::to_string(file);
}

bool feedSpec(const std::string& text)
{
    const Scope scope = [](const std::string& name) -> Number {
        if (name != "n")
            throw Refusal("unknown");
        return std::uint64_t{3};
    };
    bool isTaken = isAccepted([&] { parseSampler(text); }) ||
                   isAccepted([&] { parseLocalSpec(text, 4, scope); });
    isAccepted([&] {
        if (const auto remote = parseRemote(text))
            require(!remote->host.starts_with('-') &&
                        parseRemote(remote->url())->host == remote->host,
                    "a host reads back");
    });
    isTaken |= readAsEachType([&](const Type& type) {
        Array one{type, {1}, Bytes(type.size)};
        writeValue(text, type, scope, one.at(0));
        Bytes again(type.size);
        writeValue(exactValueText(one.bytes.span(), type), type, scope, again.data());
        require(valueText(again.data(), type) == valueText(one.at(0), type), "a value reads back");
        return one;
    });
    for (const unsigned dimensions : {0, 2})
        isTaken |= readAsEachType([&](const Type& type) {
            const BufferSpec spec =
                parseBufferSpec(text, {"a", type, dimensions, {}, sizeLimit}, scope);
            if (spec.kind == BufferSpec::Kind::File)
                throw Refusal("no file is read here");
            return makeArray(spec);
        });
    return isTaken;
}

bool feedNpy(const std::string& bytes)
{
    return readAsEachType([path = fileHolding(bytes)](const Type& type) {
        return conform(readNpy(path, type, sizeLimit), type, sizeLimit);
    });
}

bool feedCsv(const std::string& bytes)
{
    const std::string path = fileHolding(bytes);
    bool isTaken = false;
    for (const std::vector<std::string>& selectors :
         {std::vector<std::string>(), {"mass"}, {"2", "decimal=comma"}})
        isTaken |= readAsEachType([&](const Type& type) {
            return conform(readCsv(path, selectors, type), type, sizeLimit);
        });
    return isTaken;
}

bool feedLaunch(const std::string& text)
{
    Launch launch;
    if (!isAccepted([&] { launch = parseLaunch(text, "l.toml").launch; }))
        return false;
    const std::string saved = launchFileText(launch, "l.toml");
    require(isAccepted([&] {
                require(parseLaunch(saved, "l.toml").launch.steps.size() == launch.steps.size(),
                        "its steps are saved");
            }),
            "a saved launch opens");
    return true;
}

template <typename Message>
bool decodes(const std::string& bytes)
{
    try {
        const std::string again = protocol::encode(protocol::decode<Message>(bytes));
        require(protocol::encode(protocol::decode<Message>(again)) == again,
                "a message reads back");
        return true;
    } catch (const std::runtime_error&) {
        return false;
    }
}

template <typename... Messages>
bool feedMessages(const std::string& bytes)
{
    return std::ranges::max({decodes<Messages>(bytes)...});
}

bool feedLog(const std::string& log)
{
    const std::vector<OclgrindReport> reports = parseOclgrindLog(log);
    for (const OclgrindReport& report : reports)
        findingFor(report, 2);
    const auto messages = frontend::parseDriverLog(log);
    require(std::ssize(messages) <= std::ranges::count(log, '\n') + 1,
            "a line is one message at most");
    return !messages.empty() || !reports.empty();
}

bool feedHostCode(const std::string& text)
{
    bool isTaken = false;
    for (const char* path : {"a.py", "a.cpp"})
        isAccepted([&] {
            const std::optional<EmbeddedSource> source = EmbeddedSource::of(path, text);
            if (!source)
                return;
            isTaken = true;
            source->warnings({});
            const auto lineEnds = std::ranges::count(text, '\n') + std::ranges::count(text, '\r');
            for (unsigned line = 1; line <= std::ranges::count(source->text(), '\n') + 1; ++line)
                require(source->inHost({path, line, 3}).line <= lineEnds + 1,
                        "each place lies in the host's file");
        });
    return isTaken;
}

std::string npyOf(const std::string& header)
{
    return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header +
           std::string(48, '\1');
}

} // namespace

const std::vector<Parser>& allParsers()
{
    using namespace protocol;
    const Finding finding{.message = "text",
                          .related = {{{"a.cl", 1, 2}, "note"}},
                          .samples = {{.values = {{"i", {1.5}}}}}};
    static const std::vector<Parser> parsers{
        {"spec",
         feedSpec,
         {"random(-1, 2 * n, 7)[n, 2]", "fill({mass = 1.5, ids = [1, 2]})[round_up(n, 4)]",
          "[[1, 2, 3], [4, 5, 6]]", "(1e3, 0x2A >> 1, -min(n, 2) % 2)",
          "iota[2, 2] as rgba unsigned_int8", "sampler(normalized, repeat)", "local[n && 1]",
          "bytes(7f)", "ssh://me@[::1]:22/0:0"}},
        {"npy",
         feedNpy,
         {npyOf("{'descr': '<f4', 'fortran_order': False, 'shape': (4, 3), }"),
          npyOf("{'descr': '>c8', 'fortran_order': True, 'shape': (2, 3)}"),
          npyOf("{'descr': [('mass', '<f4'), ('ids', '|i1', (2,)), ('', '|V6')], 'fortran_order': "
                "False, 'shape': (4,)}")}},
        {"csv",
         feedCsv,
         {"mass,a,b\n1.5,2,3\n\n4e2,\"5\",6\n", "\xEF\xBB\xBFTitle\r\nmass;x;y\r\n1.000,5;2;3\r\n",
          "\xFF\xFE"
          "1\0\t\0"
          "2\0\n\0"s,
          "sep=|\n|a\n0|nan\n1|-inf"}},
        {"launch",
         feedLaunch,
         {"# c\nformat = 1\nsource = 'a.cl'\ndefines = { R = 2 }\nown = [1]\n[vars]\nn = 4 # "
          "d\n[[step]]\nglobal = ['n']\nargs = { a = '@x.csv:b' }\n"
          "[expect]\na = { values = [1], rtol = 1e-5 }\n[[ignore]]\nkind = 'nan'\n[tune]\nvary = { "
          "R = [1, 2] }\n",
          "format = 1\nsource = é"}},
        {"message",
         feedMessages<WorkerRequest, FrontendRequest, Answer<DeviceList>, Answer<Analysis>,
                      Answer<Rewritten>, Answer<Ran>, RecordedLaunch>,
         {encode(WorkerRequest(RunKernel{1, "k", {}, {{.value = {1, 2}}}})),
          encode(Answer<Ran>(finding)),
          encode(Answer<Analysis>(
              Analysis{.kernels = {{"k", {}, {{"a", "int*"}}}}, .sources = {{"a.cl", "text"}}})),
          encode(Answer<DeviceList>(DeviceList{{{.properties = {{.value = "text"s}}}}}))}},
        {"host",
         feedHostCode,
         {"s = '''\\\n#define N %(n)d\nkernel void k() { a['\\x41'] = %s; }''' % {}\n# 'c\n",
          "s = rf\"\"\"kernel void k() {{ {n!r:>4} }}\"\"\" 'a${b}\\N{X}\\u00e9'.format(n=1)",
          "auto s = R\"cl(kernel void k() { )cl\" + f(1'0, '\"') + u8\"\\101\\n }\"; /* \" */",
          "int main() { char* s[] = {\"kernel void a() {\", \"}\"}; S(kernel void b() { c(); }) "
          "}"}},
        {"log",
         feedLog,
         {"<kernel>:2:38: error: text\nwarning: a: b.cl:1:2 <Spelling=c:3:4>: more\n",
          "\nWork-group divergence detected (barrier)\n\tKernel:     k\n\tWork-group: "
          "(0,0,0)\n\tOnly 3 out of 4 work-items executed barrier\n\tAt line 3 (column 5) of "
          "input.cl:\n",
          "\nUninitialized value written to global memory address 0x1\n\tEntity: Global(1,0,0) "
          "Local(1,0,0) Group(0,0,0)\n\tAt line 2 (column 1) of input.cl:\n"}},
    };
    return parsers;
}

} // namespace clyde::fuzz
