/* The keys of a script's states, which state/keys.h lays out. */
#ifndef GRUNDY_SCRIPT_KEYS_KEYS_H
#define GRUNDY_SCRIPT_KEYS_KEYS_H

#include "script/native/runtime.h"
#include "state/keys.h"

#pragma GCC visibility push(hidden)

/* The key of an encoded state. */
uint64_t gr_key_of(gr_task *task, gr_keys *keys, gr_bytes state);

/* The encoded state of a key, which may replace the contents of `writer`. It is valid until the
 * next use of `keys` or `writer`, or in a crew the next poll. */
gr_bytes gr_state_of(const gr_keys *keys, uint64_t key, gr_writer *writer);

/* The same for compiled code, which gives up on a value that is no state. */
uint64_t gr_key_of_value(gr_run *run, gr_keys *keys, gr_any state);
gr_any gr_value_of_key(gr_run *run, const gr_keys *keys, uint64_t key);

/* The commonest case of gr_key_of_value, for a list of at most GR_LONGEST_LIST integers and at
 * least one. False if they are too large. */
GR_INLINE bool gr_key_of_integers(const gr_any *items, size_t count, uint64_t *key) {
    unsigned bits = gr_bits_per_field(count);
    uint64_t packed = 0, all = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        packed = packed << bits | items[i].bits, all |= items[i].bits;
    *key = gr_first_key_of((unsigned)count) | packed;
    return !(all >> bits);
}

#pragma GCC visibility pop
#endif
