#pragma once

#include <QString>

namespace clyde::ui {

/// A pixel or a cell that the user has picked.
struct Choice {
    /// `Command` asks for its writer: Enter, or the context menu.
    enum class By { Key, Click, Command };

    /// The elements that make it.
    std::uint64_t element = 0;
    std::uint64_t count = 1;
    /// Its place and its value.
    QString text;
    By by = By::Key;
};

} // namespace clyde::ui
