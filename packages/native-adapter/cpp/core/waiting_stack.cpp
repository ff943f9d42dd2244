#include "waiting_stack.h"

#ifdef __GLIBC__

#include <cstring>
#include <pthread.h>
#include <utility>

#ifdef __x86_64__
// The C++ runtime's own search for a function's entry in .eh_frame. `bases[2]` becomes the function's start.
extern "C" const unsigned char *_Unwind_Find_FDE(std::uintptr_t counter, std::uintptr_t *bases);
#endif

namespace qtmcp {

StackRange ownStackRange() {
    pthread_attr_t attributes;
    void *low = nullptr;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &low, &size);
        pthread_attr_destroy(&attributes);
    }
    return {std::uintptr_t(low), std::uintptr_t(low) + size};
}

#ifdef __x86_64__
namespace {

using Word = std::uintptr_t;
enum Register : Word { FramePointer = 6, StackPointer = 7, UnknownRegister = 99 };

/// A frame ends at `base + offset`, just above its return address. The caller's frame pointer is `saved` below that.
struct FrameRule {
    Word base = StackPointer, offset = 8, saved = 0;
};

struct TableReader {
    const unsigned char *at;

    Word fixed(int bytes) {
        Word value = 0;
        std::memcpy(&value, std::exchange(at, at + bytes), bytes);
        return value;
    }

    Word leb128() {
        Word value = 0;
        for (int shift = 0;; shift += 7) {
            value |= Word(*at & 0x7f) << (shift & 63);
            if (!(*at++ & 0x80))
                return value;
        }
    }
};

/// Runs the call frame instructions (DWARF 5, section 6.4.2) that compilers write for ordinary functions.
FrameRule ruleAt(Word counter) {
    const FrameRule unknown{UnknownRegister};
    Word bases[3];
    TableReader table{_Unwind_Find_FDE(counter, bases)};
    if (!table.at)
        return unknown;
    const Word length = table.fixed(4);
    const unsigned char *const end = table.at + length;
    // The common entry's offset, and the function's start and size.
    table.at += 12;
    const Word augmentation = table.leb128();
    table.at += augmentation;
    FrameRule rule, remembered;
    for (Word place = bases[2]; table.at < end && place <= counter;) {
        const Word code = table.fixed(1), operand = code & 0x3f;
        switch (code >= 0x40 ? code & 0xc0 : code) {
        case 0x00: // nop
            break;
        case 0x40: // advance_loc
            place += operand;
            break;
        case 0x02: // advance_loc1, 2 and 4
        case 0x03:
        case 0x04:
            place += table.fixed(1 << (code - 2));
            break;
        case 0x80: // offset
            if (const Word slot = table.leb128(); operand == FramePointer)
                rule.saved = 8 * slot;
            break;
        case 0xc0: // restore
            rule.saved = operand == FramePointer ? 0 : rule.saved;
            break;
        case 0x0a: // remember_state
            remembered = rule;
            break;
        case 0x0b: // restore_state
            rule = remembered;
            break;
        case 0x0c: // def_cfa
            rule.base = table.leb128();
            [[fallthrough]];
        case 0x0e: // def_cfa_offset
            rule.offset = table.leb128();
            break;
        case 0x0d: // def_cfa_register
            rule.base = table.leb128();
            break;
        case 0x2e: // GNU_args_size
            table.leb128();
            break;
        default:
            return unknown;
        }
    }
    return rule;
}

Word wordAt(Word address) { return *reinterpret_cast<const volatile Word *>(address); }

/// The kernel does not tell that register. It points to a pair of the caller's frame pointer and a return address.
Word findFramePointer(Word pointer, StackRange range) {
    for (Word bases[3]; pointer + 16 <= range.high; pointer += 8)
        if (wordAt(pointer) > pointer && wordAt(pointer) < range.high && _Unwind_Find_FDE(wordAt(pointer + 8), bases))
            return pointer;
    return 0;
}

} // namespace

int unwindWaiting(Word counter, Word pointer, StackRange range, void **frames, int most) {
    int depth = 0;
    for (Word framePointer = 0; depth < most;) {
        frames[depth++] = reinterpret_cast<void *>(counter);
        const FrameRule rule = ruleAt(counter - 1);
        if (pointer < range.low || (rule.base != StackPointer && rule.base != FramePointer))
            break;
        if (rule.base == FramePointer && !framePointer)
            framePointer = findFramePointer(pointer, range);
        const Word end = (rule.base == StackPointer ? pointer : framePointer) + rule.offset;
        if (end < pointer + 8 || end < pointer + rule.saved || end > range.high)
            break;
        framePointer = rule.saved ? wordAt(end - rule.saved) : framePointer;
        counter = wordAt(end - 8);
        pointer = end;
    }
    return depth;
}
#else
int unwindWaiting(std::uintptr_t counter, std::uintptr_t, StackRange, void **frames, int) {
    frames[0] = reinterpret_cast<void *>(counter);
    return 1;
}
#endif

} // namespace qtmcp
#endif
