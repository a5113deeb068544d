#include "cli/lsp/server.h"

#include "cli/lsp/diagnostics.h"
#include "cli/lsp/questions.h"
#include "data/launches/launch_file.h"
#include "model/text.h"

#include <fmt/core.h>

namespace clyde::lsp {
namespace {

using namespace std::chrono_literals;

/// After the last key, before Clang reads the text.
constexpr auto pauseInTyping = 150ms;
constexpr int wholeTextSync = 1;

struct ProtocolError : std::runtime_error {
    ProtocolError(ErrorCode code, const std::string& message) : runtime_error(message), code(code)
    {
    }

    ErrorCode code;
};

class Server {
public:
    Server(Inbox& inbox, const std::string& device) : inbox_(inbox), workspace_(device) {}

    int serve()
    {
        for (;;) {
            const std::optional<Inbox::Item> item = inbox_.take(isStale_ ? pauseInTyping : 1h);
            if (item && std::holds_alternative<Inbox::End>(*item))
                return state_ == State::ShutDown ? 0 : 1;
            try {
                if (!item && std::exchange(isStale_, false))
                    diagnostics_.publish();
                else if (item && std::holds_alternative<Json>(*item))
                    handle(std::get<Json>(*item));
                else if (item)
                    std::get<std::function<void()>> (*item)();
            } catch (const std::exception& error) {
                logMessage(error.what());
            }
        }
    }

private:
    enum class State { New, Serving, ShutDown };

    void handle(const Json& message)
    {
        if (message.is_discarded())
            return sendError(nullptr, ErrorCode::Parse, "The message is not JSON");
        const auto field = [&](const char* name) {
            return message.is_object() ? message.value(name, Json()) : Json();
        };
        const Json id = field("id");
        if (!field("method").is_string())
            return sendError(id, ErrorCode::InvalidRequest, "The message names no method");
        if (id.is_null())
            return state_ == State::Serving ? note(field("method"), field("params")) : void();
        try {
            if (inbox_.isCancelled(id))
                throw ProtocolError(ErrorCode::Cancelled, "Cancelled");
            sendResult(id, answer(field("method"), field("params")));
        } catch (const ProtocolError& error) {
            sendError(id, error.code, error.what());
        } catch (const Json::exception& error) {
            sendError(id, ErrorCode::InvalidParameters, error.what());
        } catch (const std::exception& error) {
            sendError(id, ErrorCode::Failed, error.what());
        }
    }

    Json answer(const std::string& method, const Json& parameters)
    {
        if (method == "initialize" && state_ == State::New)
            return initialise(parameters);
        if (state_ != State::Serving)
            throw ProtocolError(state_ == State::New ? ErrorCode::NotInitialised
                                                     : ErrorCode::InvalidRequest,
                                "A request must come between `initialize` and `shutdown`");
        if (method == "shutdown") {
            state_ = State::ShutDown;
            isStale_ = false;
            return nullptr;
        }
        if (method == "workspace/executeCommand") {
            execute(parameters.at("command"), parameters.value("arguments", Json::array()));
            return nullptr;
        }
        const auto kind = std::ranges::find(questionKinds(), method, &QuestionKind::method);
        if (kind == questionKinds().end())
            throw ProtocolError(ErrorCode::MethodNotFound, "Clyde does not know " + method);
        const std::string path = Documents::pathOf(parameters.at("textDocument").at("uri"));
        return isLaunchFileName(path) ? Json() : kind->answer({workspace_, path, parameters});
    }

    Json initialise(const Json& parameters)
    {
        for (const Json& folder : parameters.value("workspaceFolders", Json()))
            workspace_.addFolder(Documents::pathOf(folder.at("uri")));
        if (const Json root = parameters.value("rootUri", Json());
            root.is_string() && parameters.value("workspaceFolders", Json()).empty())
            workspace_.addFolder(Documents::pathOf(root));
        Json capabilities{
            {"textDocumentSync", {{"openClose", true}, {"change", wholeTextSync}, {"save", true}}},
            {"executeCommandProvider", {{"commands", Json::array({runCommand, stopCommand})}}}};
        for (const QuestionKind& kind : questionKinds())
            capabilities[kind.capability] = kind.options;
        state_ = State::Serving;
        return {{"capabilities", capabilities},
                {"serverInfo", {{"name", "clyde"}, {"version", CLYDE_VERSION}}}};
    }

    void note(const std::string& method, const Json& parameters)
    {
        const bool isEdit = method == "textDocument/didChange";
        if (isEdit || method == "textDocument/didOpen") {
            const Json& document = parameters.at("textDocument");
            const Json& changes = isEdit ? parameters.at("contentChanges") : document;
            const Json& newest = isEdit ? changes.at(changes.size() - 1) : document;
            if (newest.contains("range"))
                throw Refusal("Clyde takes a changed file whole");
            workspace_.documents.open(document.at("uri"), newest.at("text"));
            if (isEdit) {
                diagnostics_.noteEdit(Documents::pathOf(document.at("uri")));
                ++edits_;
            }
        } else if (method == "textDocument/didClose") {
            workspace_.documents.close(Documents::pathOf(parameters.at("textDocument").at("uri")));
        } else if (method != "textDocument/didSave" &&
                   method != "workspace/didChangeWatchedFiles") {
            return;
        }
        workspace_.forget(!isEdit);
        isStale_ = true;
    }

    void execute(const std::string& command, const Json& arguments)
    {
        if (command == stopCommand)
            return workspace_.stopRun();
        if (command != runCommand)
            throw ProtocolError(ErrorCode::InvalidParameters, "There is no command " + command);
        const std::string path = Documents::pathOf(arguments.at(0));
        Launch launch;
        Location home{path, 1, 1};
        if (isLaunchFileName(path)) {
            launch = parseLaunch(currentTextOf(path, workspace_.documents.texts()), path).launch;
        } else {
            const Reading& reading = workspace_.read(path);
            const Launch& built = reading.question.launch;
            launch = {.source = built.source,
                      .includes = built.includes,
                      .defines = built.defines,
                      .options = built.options,
                      .steps = {{.kernel = arguments.at(1)}}};
            if (const Declaration* kernel = reading.index.find(home, launch.steps[0].kernel))
                home = kernel->where;
        }
        if (launch.steps.empty())
            launch.steps.emplace_back();
        if (const std::string checks = arguments.at(2); !checks.empty())
            chooseChecks(launch, split(checks, ','));
        workspace_.run(std::move(launch), [this, home, edits = edits_](Report report) {
            inbox_.add(std::function<void()>(
                [this, home, edits, report = std::move(report)] { showRun(report, home, edits); }));
        });
    }

    void showRun(const Report& report, const Location& home, unsigned edits)
    {
        if (report.wasStopped)
            return showMessage(MessageType::Info, "The run was stopped");
        std::vector<std::string> lines{outcomeText(report)};
        for (const StepReport& step : report.steps)
            lines.push_back(
                fmt::format("{}: {}; {}", step.kernel, rangeText(step), argumentsText(step)));
        if (report.device)
            lines[0] += fmt::format(" On {}.", report.device->name);
        // It may lie in a file that is not open.
        if (const auto error =
                std::ranges::find(report.findings, Severity::Error, &Finding::severity);
            error != report.findings.end())
            lines[0] +=
                fmt::format(" {}:{}: {}.", error->where.file, error->where.line, headline(*error));
        // A finding's line may be another one by now.
        if (edits != edits_ && !report.findings.empty())
            lines[0] += " The text has changed meanwhile: run it again to see the findings.";
        diagnostics_.takeRun(edits == edits_ ? report : Report(), home);
        diagnostics_.publish();
        showMessage(report.status() == Status::Ok ? MessageType::Info : MessageType::Warning,
                    lines[0]);
        logMessage(join(lines, "\n") + "\n" + report.printed);
    }

    Inbox& inbox_;
    Workspace workspace_;
    Diagnostics diagnostics_{workspace_};
    State state_ = State::New;
    bool isStale_ = false;
    unsigned edits_ = 0;
};

} // namespace

int serve(const std::string& device)
{
    Inbox inbox;
    const std::jthread reader([&] { readMessages(inbox); });
    return Server(inbox, device).serve();
}

} // namespace clyde::lsp
