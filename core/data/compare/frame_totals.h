#pragma once

#include "data/compare/series.h"

#include <map>
#include <string>

// A buffer's sum, minimum and maximum as the frames go by, which show a quantity drifting.
namespace clyde {

struct FrameTotals {
    /// Later lanes and fields are left out.
    static constexpr std::size_t mostLeaves = 16;

    std::uint64_t frame = 0;
    /// For each lane or field of each buffer.
    std::map<std::string, std::vector<Summary>> buffers;

    void add(const std::string& name, const SharedArray& array);
};

/// Totals of frames spread over a whole run. Its memory is the same however long that is.
class TotalsOverFrames {
public:
    enum class Total { Sum, Minimum, Maximum };

    void add(FrameTotals totals);
    void dropFrom(std::uint64_t frame);
    /// By frame. `leaf` chooses one lane or field; nothing takes all together.
    std::vector<PlotPoint> curve(const std::string& buffer, std::optional<std::size_t> leaf,
                                 Total total) const;

private:
    std::map<std::uint64_t, FrameTotals> frames_;
};

} // namespace clyde
