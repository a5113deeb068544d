#pragma once

#include "frontend/syntax/access.h"

// Tells the expressions that only copy a value from those that use it.
namespace clyde::frontend {

/// Bytes that go from one place to another.
struct Piece {
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    std::uint64_t size = 0;
};

/// An operand whose bytes become those of its parent.
struct Source {
    const Node* operand = nullptr;
    /// Empty for a conversion, in which each byte of the result depends on all of the operand.
    std::vector<Piece> pieces;
};

enum class Fate {
    /// It is a source of its parent.
    Passed,
    /// Into memory, a parameter or a function's result.
    Stored,
    Dropped,
    Used,
};

bool canBeUnset(const ExpressionType& type);
/// Without a 3-vector's padding.
std::uint64_t filledSizeOf(const ExpressionType& type);

std::vector<Source> sourcesOf(const Node& node);
Fate fateOf(const Node& value);
/// Of a value that is used: a bit for each lane that matters.
unsigned usedLanesOf(const Node& value);
/// "as an index".
std::string useInWords(const Node& value);

/// Those of variables and buffers, and not of temporaries.
std::vector<Access> memoryAccessesOf(const Node& node);
/// Whether the node's value is just what the access reads.
bool loadsCopy(const Access& access);
/// What the access stores unchanged; null if it stores something else.
const Node* storedCopyOf(const Access& access);
/// From the start of what is addressed to the value.
std::vector<Piece> piecesOf(const Access& access);

/// Of a declarator or a literal: those that are no lists themselves, each with its offset.
std::vector<std::pair<const Node*, std::uint64_t>> initialisersOf(const Node& whole);

} // namespace clyde::frontend
