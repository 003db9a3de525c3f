/* A state is taken apart into its *outline*, which says what tables and strings it has and how long
 * they are, and its *content*, which is a row of numbers and a row of bits:
 *
 *   state                         outline                            numbers  bits
 *   {n = 15, set = {[2] = true}}  RECORD of 2 names, INTEGER, SET 1  15       00100000
 *   {{true, false}, {true, true}} ALIKE, LIST 2, BOOLEANS 2                   10 11
 *   "x..x"                        TEXT 4                             0 1 1 0
 *
 * A game's *schema* is what its states have taught: it numbers their outlines, which makes those
 * the shapes of keys, and the letters of their strings and the names of their fields. It only ever
 * gains more, until it is full, so a state always has the same key. If the content does not fit in
 * a key, it is interned with the outline. A state that cannot be taken apart, or would be no
 * shorter for it, stays as the bytes of state/codec.h. */
#ifndef GRUNDY_SCRIPT_KEYS_SCHEMA_H
#define GRUNDY_SCRIPT_KEYS_SCHEMA_H

#include "script/keys/keys.h"

#pragma GCC visibility push(hidden)

/* A head in an outline has one of these in its top three bits, and a count in the rest. From
 * GR_LONG_COUNT on, the next byte has the remainder of the count. */
enum {
    GR_OF_NUMBERS = 0x00,  /* a list of integers from 0 */
    GR_OF_BOOLEANS = 0x20, /* a list */
    GR_OF_MEMBERS = 0x40,  /* integer keys whose values are `true`, as that many bytes of bits */
    GR_OF_NAMES = 0x60,    /* the same for string keys */
    GR_OF_LETTERS = 0x80,  /* a string */
    GR_OF_VALUES = 0xa0,   /* any other list; their outlines follow */
    GR_OF_FIELDS = 0xc0,   /* string keys: that many bytes with a bit for each, then the outlines */
    GR_LONG_COUNT = 31,
    GR_LARGEST_COUNT = GR_LONG_COUNT + UINT8_MAX,
    /* These have no count. */
    GR_AN_INTEGER = 0xe0,
    GR_A_BOOLEAN, /* which is a number in the content */
    GR_FROM_ZERO, /* the list that follows begins at the key 0 */
    GR_ALIKE,     /* the list of values that follows has one outline for them all */
    /* An interned state begins with this plus the bits of each number, as no encoded one does. */
    GR_TAKEN_APART = 0xf0
};

enum {
    GR_MOST_LETTERS = 16,
    GR_MOST_NAMES = 64,
    GR_SHAPE_WORDS = 2, /* for the longest outline that can be a shape */
    GR_SLOTS_BY_HASH = 256,
    GR_MOST_PARTS = 1024,         /* bytes of an outline; numbers; bits */
    GR_LONGEST_TAKEN_APART = 4096 /* no state of more bytes is within those limits */
};

typedef struct gr_schema {
    unsigned letter_count, name_count;
    uint8_t letters[GR_MOST_LETTERS], letter_numbers[UINT8_MAX + 1]; /* from 1, as all here */
    uint8_t names_by_hash[GR_SLOTS_BY_HASH], shapes_by_hash[GR_SLOTS_BY_HASH];
    gr_any names[GR_MOST_NAMES];
    uint8_t shapes_taken[GR_DIMENSIONS + 1];    /* by the fields of a tuple; first, the others */
    uint8_t shapes_of_texts[GR_FIELD_BITS + 1]; /* by length */
    uint64_t outlines[GR_SHAPE_INTERNED - GR_FIRST_TUPLE][GR_SHAPE_WORDS];
    struct {
        uint8_t numbers, bits;
    } contents[GR_SHAPE_INTERNED - GR_FIRST_TUPLE];
} gr_schema;

/* pack.c. False if the state stays as bytes, or is none. */
bool gr_take_apart(gr_run *run, gr_keys *keys, gr_any state, uint64_t *key);

/* unpack.c. For a key from gr_take_apart that is not interned, and for the bytes of one that is. */
gr_any gr_unpack_key(gr_run *run, const gr_schema *schema, uint64_t key);
gr_any gr_unpack_bytes(gr_run *run, const gr_schema *schema, gr_bytes bytes);

/* schema.c. Each gives the number of a thing, after learning it if there is room; or else 0. */
const gr_schema *gr_schema_of(gr_task *task, gr_keys *keys);
unsigned gr_learn_letter(gr_task *task, gr_keys *keys, uint8_t letter);
unsigned gr_learn_name(gr_task *task, gr_keys *keys, gr_any name);
unsigned gr_learn_shape(gr_task *task, gr_keys *keys, const uint64_t *outline, size_t numbers,
                        size_t bits);

static inline size_t gr_first_slot(uint64_t a, uint64_t b) {
    return (size_t)(((a + b * 0x2545f4914f6cdd1dU) * 0x9e3779b97f4a7c15U) >> 56);
}

/* The slot that has the number of a short string, or the free one where that belongs. */
static inline size_t gr_slot_of_name(const gr_schema *schema, gr_any name) {
    for (size_t slot = gr_first_slot(name.tag, name.bits);; slot = (slot + 1) % GR_SLOTS_BY_HASH) {
        unsigned number = schema->names_by_hash[slot];
        if (!number) return slot;
        gr_any known = schema->names[number - 1];
        if (known.tag == name.tag && known.bits == name.bits) return slot;
    }
}

static inline size_t gr_slot_of_shape(const gr_schema *schema, const uint64_t *outline) {
    for (size_t slot = gr_first_slot(outline[0], outline[1]);;
         slot = (slot + 1) % GR_SLOTS_BY_HASH) {
        unsigned shape = schema->shapes_by_hash[slot];
        if (!shape ||
            gr_same_key(schema->outlines[shape - GR_FIRST_TUPLE], outline, GR_SHAPE_WORDS))
            return slot;
    }
}

#pragma GCC visibility pop
#endif
