#pragma once

#include <string>
#include <vector>

/// The launches that bare_solver.cpp and bare_solver.cu both make, from the command line
/// `KERNEL SIDE LAUNCHES [changing] [waiting]`.
struct SolverSteps {
    explicit SolverSteps(const std::vector<std::string>& words)
        : kernel(words.at(0)), side(std::stoi(words.at(1))), launches(std::stoi(words.at(2)))
    {
        for (const std::string& word : words) {
            changesSize = changesSize || word == "changing";
            waits = waits || word == "waiting";
        }
    }

    /// It grows, so that what is proved of one launch does not hold for the next.
    int sideAt(int launch) const { return changesSize ? side - (7 - launch % 8) * group : side; }
    static float gainAt(int launch) { return 0.25F - 1e-7F * static_cast<float>(launch); }

    /// Each run of 64 elements is read backwards.
    std::vector<int> order() const
    {
        std::vector<int> indices(static_cast<std::size_t>(side) * static_cast<std::size_t>(side));
        for (std::size_t i = 0; i < indices.size(); ++i)
            indices[i] = static_cast<int>(i ^ 63U);
        return indices;
    }

    static constexpr int group = 8;
    std::string kernel;
    int side;
    int launches;
    bool changesSize = false;
    /// For each launch, before it makes the next.
    bool waits = false;
};
