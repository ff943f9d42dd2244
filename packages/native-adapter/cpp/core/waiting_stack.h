// Reads the stack of a thread that waits in the kernel, without waking it. For Linux.
#pragma once

#include <cstdint>

namespace qtmcp {

struct StackRange {
    std::uintptr_t low, high;
};

StackRange ownStackRange();

/// Like `backtrace`, from a program counter and a stack pointer alone. It reads no memory outside `range` but the
/// libraries' unwind tables. On other processors than x86-64 it finds only the innermost frame.
int unwindWaiting(std::uintptr_t counter, std::uintptr_t pointer, StackRange range, void **frames, int most);

} // namespace qtmcp
