#pragma once

#include <QObject>
#include <functional>
#include <map>
#include <memory>

namespace clyde::ui {

/// The classes of tests, each under the name of its file without `_test.cpp`.
inline auto& suites()
{
    static std::map<std::string, std::function<std::unique_ptr<QObject>()>> all;
    return all;
}

template <typename Suite>
bool addSuite(const char* name) noexcept
{
    return suites().emplace(name, [] { return std::make_unique<Suite>(); }).second;
}

} // namespace clyde::ui
