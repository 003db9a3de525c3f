/* Names a connected graph by its structure, in a few bits for each vertex.
 *
 * The whole graph can be read back from its name, so graphs with one name are isomorphic. Nearly
 * all isomorphic graphs get one name too, in a small share of the time that nauty takes to make
 * that certain. A miss only costs a search. */
#ifndef GRUNDY_GRAPHS_NAME_H
#define GRUNDY_GRAPHS_NAME_H

#include "base/bits.h"

#pragma GCC visibility push(hidden)

/* Names the graph on `vertices`, where `around[v]` holds the neighbours of v and perhaps others
 * that are not among them. The highest bit of the name's last word is set. Returns false if the
 * name would not fit. */
bool gr_name_graph(const uint64_t *around, uint64_t vertices, uint64_t *name, size_t words);

/* Lists some vertices, from 1 to 32 of them, in an order that mostly depends on their structure
 * alone. Returns how many there are. */
size_t gr_arrange(const uint64_t *around, uint64_t vertices, uint8_t *order);

/* Sets the bits of a key from `place` on. They are in the key, though they may span two words. */
static inline void gr_put_bits(uint64_t *key, size_t place, uint64_t bits) {
    key[place / 64] |= bits << place % 64;
    uint64_t rest = bits >> 1 >> (63 - place % 64);
    if (rest) key[place / 64 + 1] |= rest;
}

#pragma GCC visibility pop
#endif
