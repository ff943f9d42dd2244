// A launch that may get a GammaRay probe has glibc keep up to 65,535 freed blocks of each small size for the thread
// that freed them. `realloc` adds to that cache and never takes from it, so the application would grow as it works.
// See `__libc_realloc` in
// https://github.com/bminor/glibc/blob/011293b4fd748cdd6f95874ba2b6aba9a3df8bff/malloc/malloc.c
#include "heap.h"

#include "stalls.h"

#include <QtCore/QByteArray>
#include <algorithm>
#include <cstdlib>
#include <system_error>
#include <thread>
#include <vector>

namespace qtmcp {
namespace {

/// Until the blocks lie one after another, as those do that are cut from free memory.
void takeCachedBlocks(int size, std::vector<void *> &blocks) {
    constexpr int headerBytes = 8, freshInARow = 8, mostBlocks = 8192;
    quintptr last = 0;
    for (int count = 0, inARow = 0; count < mostBlocks && inARow < freshInARow; ++count) {
        blocks.push_back(std::malloc(size));
        const auto address = reinterpret_cast<quintptr>(blocks.back());
        inARow = address == last + size + headerBytes ? inARow + 1 : 0;
        last = address;
    }
}

} // namespace

void returnCachedBlocks(std::chrono::steady_clock::duration ownWork) {
    using Clock = std::chrono::steady_clock;
    constexpr Clock::duration leastRest = std::chrono::milliseconds(100);
    constexpr int restPerWork = 100;
    static const bool isCaching = qgetenv("GLIBC_TUNABLES").contains("tcache_count=65535");
    thread_local Clock::time_point due = Clock::now() + leastRest;
    if (!isCaching)
        return;
    due -= ownWork * restPerWork;
    // Once a probe is in, it depends on the cache.
    if (Clock::now() < due || qEnvironmentVariableIsSet("GAMMARAY_ServerAddress"))
        return;
    const double cpuBefore = threadCpuTime();
    std::vector<void *> blocks;
    for (int size = 24; size <= 1032; size += 16)
        takeCachedBlocks(size, blocks);
    const auto freeAll = [&blocks] {
        for (void *block : blocks)
            std::free(block);
    };
    try {
        // Only a thread's end empties its cache.
        std::thread(freeAll).join();
    } catch (const std::system_error &) {
        freeAll();
    }
    const std::chrono::milliseconds rest(qRound((threadCpuTime() - cpuBefore) * restPerWork));
    due = Clock::now() + std::max<Clock::duration>(leastRest, rest);
}

} // namespace qtmcp
