#pragma once

#include "os/channel.h"
#include "protocol/worker_messages.h"
#include "runtime/opened_device.h"

namespace clyde::runtime {

/// The buffers and images of the current launch. With `keepInputs`, each input also has a copy
/// that no kernel sees, so the next launch starts from it whatever the last one overwrote.
class BufferStore {
public:
    explicit BufferStore(const OpenedDevice& device) : device_(device) {}

    /// Returns those whose contents must be uploaded.
    std::vector<unsigned> set(const protocol::SetBuffers& request);
    void upload(unsigned index, os::Channel& channel);
    double reset(const std::set<unsigned>& skipped);
    void download(const protocol::Download& request, os::Channel& channel);
    protocol::Transferred copyShared(const protocol::CopyShared& request);

    /// The two must be of one layout. Each keeps its own input.
    void swap(unsigned first, unsigned second);
    void saveCheckpoint(const protocol::SaveCheckpoint& request);
    /// False if there is none of that name.
    bool restoreCheckpoint(std::uint64_t name);
    void dropCheckpoints() { checkpoints_.clear(); }

    /// Before a kernel that may write out of bounds. The next `dropDamagedInputs` then tells
    /// whether it reached a kept input, which `set` will ask for again.
    void expectDamage();
    void dropDamagedInputs();

    const cl::Memory& memory(std::uint64_t index) const;
    cl::Buffer allocate(std::uint64_t size, BufferAccess access = BufferAccess::ReadWrite) const;

private:
    struct Slot { // NOLINT(bugprone-exception-escape): CLHPP's moves can throw
        protocol::BufferLayout layout;
        /// This or `image` is set; both for an image buffer, which is filled and read as a buffer.
        cl::Buffer buffer;
        /// CLHPP has no image type of any dimension, and the calls take them all alike.
        cl::Image2D image;
        /// The contents before the first step, if they are kept and are not all zero.
        cl::Buffer input;
        bool isUploaded = false;
        std::optional<std::size_t> inputDigest;
    };

    Slot create(const protocol::BufferLayout& layout, bool keepInput) const;
    void copy(const Slot& from, const Slot& to) const;

    const OpenedDevice& device_;
    std::vector<Slot> slots_;
    /// Each holds its buffers by their names, which outlast an edit of the launch.
    std::map<std::uint64_t, std::map<std::string, Slot>> checkpoints_;
    bool mayBeDamaged_ = false;
};

} // namespace clyde::runtime
