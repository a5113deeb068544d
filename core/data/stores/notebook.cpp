#include "data/stores/notebook.h"

#include "os/files.h"
#include "os/system.h"

#include <filesystem>
#include <nlohmann/json.hpp>

namespace clyde {
namespace {

constexpr int notebookFormat = 1;

} // namespace

Notebook::Notebook(const std::string& name) : file_(os::userCacheFolder(name + ".json"))
{
    try {
        const nlohmann::json json = nlohmann::json::parse(os::readTextFile(file_).utf8);
        if (json.at("format") == notebookFormat)
            json.at("rows").get_to(rows_);
    } catch (const std::exception&) {
        rows_.clear();
    }
}

void Notebook::write(const std::string& key, Row row)
{
    rows_[key] = std::move(row);
    try {
        std::filesystem::create_directories(std::filesystem::path(file_).parent_path());
        os::OutputFile file(file_);
        file.write(nlohmann::json{{"format", notebookFormat}, {"rows", rows_}}.dump(
            -1, ' ', false, nlohmann::json::error_handler_t::replace));
        file.commit();
    } catch (const std::exception&) {
        return;
    }
}

void Notebook::clear()
{
    rows_.clear();
    std::error_code error;
    std::filesystem::remove(file_, error);
}

} // namespace clyde
