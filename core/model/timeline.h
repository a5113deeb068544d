#pragma once

#include "model/finding.h"

#include <span>

namespace clyde {

/// When each call of a program ran on the host, and each command on its device.
struct Timeline {
    enum class Kind : std::uint8_t { Launch, Transfer, Build, Wait, Call };

    /// Times are in nanoseconds from the program's start.
    struct Span {
        std::int64_t start = 0;
        std::int64_t end = 0;
        /// Of a transfer, in bytes. Of a launch, its number among those of its kernel.
        std::uint64_t detail = 0;
        std::uint32_t name = 0;
        std::uint32_t stack = 0;
        Kind kind = Kind::Call;
    };

    /// A host thread or a queue, or one of the lanes that it needs if its spans overlap.
    struct Row {
        std::string title;
        int process = 0;
        bool isQueue = false;
        /// In order, and apart.
        std::vector<Span> spans;

        /// Those that lie at least partly between these times.
        std::span<const Span> between(std::int64_t from, std::int64_t to) const;
    };

    struct Place {
        std::uint32_t row = 0;
        std::uint32_t index = 0;

        bool operator==(const Place&) const = default;
    };

    /// From a command to a command or a call that has waited for it.
    struct Arrow {
        Place from;
        Place to;
    };

    const Span& at(Place place) const { return rows[place.row].spans[place.index]; }
    /// When the wait is over: at a call's end, and at a command's start.
    std::int64_t headOf(const Arrow& arrow) const
    {
        return rows[arrow.to.row].isQueue ? at(arrow.to).start : at(arrow.to).end;
    }
    /// Those whose heads lie between these times.
    std::span<const Arrow> arrowsBetween(std::int64_t from, std::int64_t to) const;

    std::int64_t length = 0;
    std::vector<Row> rows;
    /// In the order of their heads.
    std::vector<Arrow> arrows;
    std::vector<std::string> names;
    std::vector<std::vector<HostFrame>> stacks;
};

/// For another process of the same build. The second throws `std::runtime_error` for other bytes.
std::string packTimeline(const Timeline& timeline);
Timeline unpackTimeline(std::string_view bytes);

} // namespace clyde
