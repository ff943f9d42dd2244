// Copies Qt's messages to the journal, and passes each on to wherever it would have gone.
#pragma once

#include "journal.h"

namespace qtmcp {

/// With no journal, messages are only passed on.
void captureMessagesInto(Journal *journal);
/// Called again and again, since the application may install a handler of its own at any time.
void ensureMessagesAreCaptured();

} // namespace qtmcp
