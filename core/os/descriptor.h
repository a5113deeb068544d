#pragma once

#include <utility>

namespace clyde::os {

/// Owns a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept
    {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    int get() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_ = -1;
};

/// Lets any thread interrupt a wait for a helper.
class StopSignal {
public:
    StopSignal();

    void raise() const;
    void clear() const;
    bool isRaised() const;
    int descriptor() const { return event_.get(); }

private:
    Descriptor event_;
};

/// For a fault of the system, with the text of `errno`.
[[noreturn]] void throwSystemError(const char* action);

} // namespace clyde::os
