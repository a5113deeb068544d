#pragma once

#include "data/compare/series.h"
#include "model/report.h"

#include <QString>

// The versions of a buffer that a viewer can show, and the views that suit it.
namespace clyde::ui {

struct ViewedBuffer {
    BufferReport now;
    /// Its result in the run before, if that had the same layout.
    SharedArray previous;
    /// The picture that it was made from, of the same size. May be null.
    SharedArray origin;
    bool isInSimulation = false;
};

enum class BufferVersion { Before, After, Expected, ChangeFromPrevious, DifferenceFromExpected };
/// In the order of `viewNames`.
enum class BufferView { Table, Picture, Plot, Histogram, Arrows, Points, Wipe, OverFrames };

std::vector<ViewedBuffer> viewedBuffers(const std::vector<BufferReport>& buffers,
                                        const std::map<std::string, SharedArray>& earlierResults,
                                        bool isSimulation);

std::optional<Series> seriesOf(const ViewedBuffer& buffer, BufferVersion version);
bool suits(BufferView view, const ViewedBuffer& buffer);
/// The one that is named, if it suits.
BufferView usualViewOf(const ViewedBuffer& buffer, const std::string& name);

/// Its size and type, and with `summary` what it holds.
QString summaryText(const Series& series, const Summary* summary);

} // namespace clyde::ui
