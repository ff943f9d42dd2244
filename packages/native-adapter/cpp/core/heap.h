#pragma once

namespace qtmcp {

/// Call it for each request, on each thread that works on one. It undoes the growth that the probe's heap setting
/// causes.
void returnCachedBlocks();

} // namespace qtmcp
