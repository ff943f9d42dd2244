#pragma once

#include <chrono>

namespace qtmcp {

/// Undoes the growth that the probe's heap setting causes. Call it often on each thread that works: it rests between
/// two rounds. `ownWork` is time in which the bridge itself filled the cache. It shortens the rest, or else an
/// application that logs fast would fill the cache faster than the rounds empty it.
void returnCachedBlocks(std::chrono::steady_clock::duration ownWork = {});

} // namespace qtmcp
