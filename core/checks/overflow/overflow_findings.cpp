#include "checks/overflow/overflow_detail.h"
#include "log/wording.h"
#include "model/packing.h"
#include "model/text.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace clyde {
namespace {

using Form = OverflowDetail::Form;
using Wide = __int128_t;

/// One lane of one failure.
class Operation {
public:
    Operation(const OverflowDetail& detail, const Sample& sample, std::size_t lane)
        : detail_(detail), bits_(infoOf(detail.scalar).size * 8)
    {
        for (const NamedValue& value : sample.values)
            operands_.push_back(value.lanes.at(value.lanes.size() > 1 ? lane : 0));
        low_ = infoOf(detail.scalar).kind == 'i' ? -(Wide{1} << (bits_ - 1)) : 0;
        high_ = low_ + (Wide{1} << bits_) - 1;
    }

    bool fails() const
    {
        if (detail_.form == Form::FromFloat)
            return !(rounded() >= static_cast<long double>(low_) &&
                     rounded() <= static_cast<long double>(high_));
        return detail_.form == Form::NarrowProduct ? wideOperand().has_value() : !fits(result());
    }

    /// The first operand of `mul24` or `mad24` that has more than 24 bits.
    std::optional<std::size_t> wideOperand() const
    {
        for (std::size_t i = 0; i < 2 && detail_.form == Form::NarrowProduct; ++i)
            if (integer(i) < low_ >> 8 || integer(i) > high_ >> 8)
                return i;
        return std::nullopt;
    }

    Wide result() const
    {
        if (detail_.form == Form::FromId)
            return static_cast<std::int64_t>(integer(0));
        if (operands_.size() == 1)
            return -integer(0);
        if (detail_.op == "<<")
            return integer(0) * (Wide{1} << (integer(1) & (bits_ - 1)));
        if (detail_.op == "*")
            return integer(0) * integer(1) + (operands_.size() > 2 ? integer(2) : 0);
        return detail_.op == "+" ? integer(0) + integer(1) : integer(0) - integer(1);
    }

    /// "3 * 4 + 5 = 17".
    std::string equation() const
    {
        if (operands_.size() == 1)
            return fmt::format("-({}) = {}", operand(0), result());
        return fmt::format("{} {} {}{} = {}", operand(0), detail_.op, operand(1),
                           operands_.size() > 2 ? " + " + operand(2) : "", result());
    }

    std::string operand(std::size_t i) const { return toText(operands_.at(i)); }
    bool isNan() const { return std::isnan(toDouble(operands_.at(0))); }
    std::string range(unsigned lostBits = 0) const
    {
        return fmt::format("{} to {}", low_ >> lostBits, high_ >> lostBits);
    }

private:
    bool fits(Wide value) const { return value >= low_ && value <= high_; }
    Wide integer(std::size_t i) const { return static_cast<Wide>(exactValue(operands_.at(i))); }

    long double rounded() const
    {
        const long double value = exactValue(operands_.at(0));
        if (detail_.op == "ceil" || detail_.op == "floor")
            return detail_.op == "ceil" ? std::ceil(value) : std::floor(value);
        return detail_.op == "rint" ? std::rint(value) : std::trunc(value);
    }

    const OverflowDetail& detail_;
    unsigned bits_;
    Wide low_ = 0;
    Wide high_ = 0;
    std::vector<Number> operands_;
};

std::size_t failingLaneOf(const OverflowDetail& detail, const Sample& sample)
{
    for (std::size_t lane = 0; lane < sample.values.at(0).lanes.size(); ++lane)
        if (Operation(detail, sample, lane).fails())
            return lane;
    return 0;
}

void putIntoWords(const OverflowDetail& detail, const Sample& sample, Finding& finding)
{
    const std::size_t lane = failingLaneOf(detail, sample);
    const Operation operation(detail, sample, lane);
    const std::string_view type = infoOf(detail.scalar).name;
    const std::string aType = fmt::format("{} {}", type == "int" ? "an" : "a", type);
    const std::string subject =
        fmt::format("`{}`{}", finding.message,
                    sample.values[0].lanes.size() > 1 ? fmt::format(", in lane {},", lane) : "");
    if (detail.form == Form::FromFloat) {
        finding.message = fmt::format("{} converts {} to {}, which holds {}", subject,
                                      operation.isNan() ? "a NaN" : operation.operand(0), aType,
                                      operation.range());
        finding.advice = fmt::format(
            "The result is undefined. convert_{}_sat gives the nearest "
            "value that fits, and 0 for a NaN.",
            Type::of(detail.scalar, static_cast<unsigned>(sample.values[0].lanes.size())).name);
    } else if (detail.form == Form::FromId) {
        finding.message = fmt::format("{} is {}, which does not fit the {} that takes it", subject,
                                      operation.result(), type);
        finding.advice = "Keep it in a size_t.";
    } else if (const auto wide = operation.wideOperand()) {
        finding.message =
            fmt::format("{} takes operands of 24 bits ({}), but `{}` is {}; in full, {}", subject,
                        operation.range(8), sample.values[*wide].name, operation.operand(*wide),
                        operation.equation());
        finding.advice = "Each device then gives a result of its own. Use a plain `*`.";
    } else {
        finding.message = fmt::format(
            "{} {}: {}, but {} holds {}", subject,
            detail.form == Form::WidenedProduct ? "wraps before it is widened" : "overflows",
            operation.equation(), aType, operation.range());
        finding.advice =
            detail.isWidened
                ? fmt::format("Widening the result comes too late: cast an operand to {} first.",
                              type == "uint" ? "ulong" : "long")
                : "Signed overflow is undefined. Use a wider type, or an unsigned one if it is "
                  "meant to wrap.";
    }
}

} // namespace

template <>
Finding findingOf<Pass::Overflow>(const SiteFailures& failures, const SiteTable& table,
                                  const StepReport& step)
{
    const auto detail = unpacked<OverflowDetail>(failures.site->detail);
    Finding finding = plainFinding(failures, table, step);
    putIntoWords(detail, finding.samples[0], finding);
    for (Sample& sample : finding.samples) {
        if (detail.form != Form::FromFloat && detail.form != Form::FromId) {
            const Wide exact = Operation(detail, sample, failingLaneOf(detail, sample)).result();
            const auto narrow = static_cast<std::int64_t>(exact);
            sample.values.push_back(
                {"true result", {narrow == exact ? Number(narrow) : static_cast<double>(exact)}});
        }
        std::erase_if(sample.values,
                      [](const NamedValue& value) { return parseNumber(value.name).has_value(); });
    }
    return finding;
}

} // namespace clyde
