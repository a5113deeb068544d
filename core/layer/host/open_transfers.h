#pragma once

#include "host/memory_uses.h"

// Watches the host's memory while a transfer that does not block may be using it. That is until the
// program has been told of its end, however soon the driver is really done.
//
// A change shows when the bytes are hashed again at that time. A `free` is seen as it happens.
namespace clyde::layer {

// These need `hostMutex`.
void watchTransfer(const std::shared_ptr<const Issued>& command, const Box& bytes, bool isWritten);
/// After the program has learnt of an end.
void closeEndedTransfers();
/// Before OpenCL itself changes these bytes, or takes them away.
void stopWatching(const Box& bytes);
/// Kernels may change the bytes that a buffer was made over.
void noteBufferOver(const Box& bytes);

} // namespace clyde::layer
