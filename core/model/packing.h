#pragma once

#include <boost/pfr/core.hpp>
#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

// Plain structs as bytes, and back. Boost.PFR lists their fields, so a new field needs no more
// code. The libraries are slow to compile: include this only where it is used, and in no other
// header.

namespace clyde {

/// Reads what cereal's binary archive writes. That one believes any length, and a message may come
/// from another machine, or from a helper whose memory a kernel has overwritten.
class BoundedInput : public cereal::InputArchive<BoundedInput, cereal::AllowEmptyClassElision> {
public:
    explicit BoundedInput(std::string_view bytes) : InputArchive(this), rest_(bytes) {}

    void require(std::uint64_t size) const
    {
        if (size > rest_.size())
            throw cereal::Exception("A helper's message is damaged");
    }

    void take(void* data, std::size_t size)
    {
        require(size);
        rest_.remove_prefix(rest_.copy(static_cast<char*>(data), size));
    }

private:
    std::string_view rest_;
};

template <typename T>
    requires std::is_arithmetic_v<T>
void load(BoundedInput& archive, T& value)
{
    std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T> stored{};
    archive.take(&stored, sizeof stored);
    value = static_cast<T>(stored);
}

template <typename T>
void load(BoundedInput& archive, cereal::BinaryData<T>& block)
{
    archive.take(block.data, block.size);
}

template <typename T>
void serialize(BoundedInput& archive, cereal::NameValuePair<T>& pair)
{
    archive(pair.value);
}

template <typename T>
void serialize(BoundedInput& archive, cereal::SizeTag<T>& tag)
{
    archive(tag.size);
    archive.require(tag.size);
}

template <typename Value>
std::string packed(const Value& value)
{
    std::ostringstream stream;
    cereal::BinaryOutputArchive archive(stream);
    archive(value);
    return std::move(stream).str();
}

/// Throws `std::runtime_error` for bytes that are no such value.
template <typename Value>
Value unpacked(std::string_view bytes)
{
    BoundedInput archive(bytes);
    Value value;
    archive(value);
    return value;
}

} // namespace clyde

namespace cereal {

template <>
struct traits::detail::get_output_from_input<clyde::BoundedInput> {
    using type = BinaryOutputArchive;
};

/// Not for `std::array`, which cereal knows already.
template <typename Archive, typename Struct>
    requires(std::is_aggregate_v<Struct> && !requires { std::tuple_size<Struct>::value; })
void serialize(Archive& archive, Struct& value)
{
    if constexpr (!std::is_empty_v<Struct>)
        std::apply([&](auto&... fields) { archive(fields...); }, boost::pfr::structure_tie(value));
}

} // namespace cereal
