#include "state/interner.h"

#include <string.h>

#include "base/map.h"

static inline uint64_t word_at(const unsigned char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* The last word may overlap the one before. */
uint32_t gr_hash_bytes(const unsigned char *bytes, size_t length) {
    uint64_t hash = length, last = 0;
    for (size_t at = 0; at + sizeof last < length; at += sizeof last)
        hash = gr_mix(hash, word_at(bytes + at));
    if (length >= sizeof last)
        last = word_at(bytes + length - sizeof last);
    else
        while (length) last = last << 8 | bytes[--length];
    return (uint32_t)(gr_mix(hash, last) >> 32);
}

static void place(uint64_t *slots, size_t count, uint64_t slot) {
    size_t index = (slot >> 32) & (count - 1);
    while (slots[index]) index = (index + 1) & (count - 1);
    slots[index] = slot;
}

static bool is_crowded(size_t strings, size_t slots) { return strings * 4 >= slots * 3; }

static void double_slots(gr_task *task, gr_pool *pool, gr_interner *interner) {
    size_t count = interner->slot_count ? 2 * interner->slot_count : 16;
    if (count > UINT32_MAX) gr_fail_memory(task, count * sizeof(uint64_t));
    uint64_t *slots = gr_alloc(task, pool, count, sizeof *slots);
    for (size_t old = 0; old < interner->slot_count; old++)
        if (interner->slots[old]) place(slots, count, interner->slots[old]);
    gr_free(pool, interner->slots);
    interner->slots = slots;
    interner->slot_count = count;
}

/* A string on its way in. If it has a note, that follows it, and then the note's length. */
typedef struct {
    const void *bytes, *note;
    size_t length;
    uint32_t note_length, hash;
} entry;

static inline size_t size_of(const entry *sought) {
    return sought->length + (sought->note ? sought->note_length + sizeof(uint32_t) : 0);
}

static inline bool holds(const gr_interner *interner, uint64_t slot, const entry *sought) {
    if (slot >> 32 != sought->hash) return false;
    size_t length, note_length;
    const unsigned char *known = gr_interned(interner, (uint32_t)slot - 1, &length);
    if (sought->note) {
        gr_note_of(interner, (uint32_t)slot - 1, &note_length);
        length -= note_length + sizeof(uint32_t);
    }
    return length == sought->length && (!length || !memcmp(known, sought->bytes, length));
}

/* The slot that holds a string, or the free one where it belongs. `seen` is what it held. */
GR_SPECIALISED uint64_t *slot_for(const gr_interner *interner, const entry *sought,
                                  uint64_t *seen) {
    for (size_t mask = interner->slot_count - 1, index = sought->hash;; index++) {
        uint64_t *slot = &interner->slots[index & mask];
        *seen = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
        if (!*seen || holds(interner, *seen, sought)) return slot;
    }
}

static inline void write_entry(unsigned char *to, const entry *added) {
    if (added->length) memcpy(to, added->bytes, added->length);
    if (!added->note) return;
    memcpy(to + added->length, added->note, added->note_length);
    memcpy(to + added->length + added->note_length, &added->note_length, sizeof(uint32_t));
}

GR_SPECIALISED uint32_t add_alone(gr_task *task, gr_pool *pool, gr_interner *interner,
                                  const entry *added) {
    if (is_crowded(interner->ends.count, interner->slot_count)) double_slots(task, pool, interner);
    uint64_t seen, *slot = slot_for(interner, added, &seen);
    if (seen) return (uint32_t)seen - 1;
    size_t size = size_of(added);
    GR_RESERVE(task, pool, interner->bytes, size + 1); /* never NULL, even if all are empty */
    GR_PUSH(task, pool, interner->ends, interner->bytes.count + size);
    write_entry(interner->bytes.items + interner->bytes.count, added);
    interner->bytes.count += size;
    *slot = (uint64_t)added->hash << 32 | interner->ends.count;
    return (uint32_t)(interner->ends.count - 1);
}

typedef struct {
    gr_pool *pool;
    gr_interner *interner;
    size_t strings, bytes;
} room_wanted;

static void make_room(gr_task *leader, void *context) {
    const room_wanted *wanted = context;
    gr_interner *interner = wanted->interner;
    while (is_crowded(interner->ends.count + wanted->strings, interner->slot_count))
        double_slots(leader, wanted->pool, interner);
    GR_RESERVE(leader, wanted->pool, interner->bytes, wanted->bytes + 1);
    GR_RESERVE(leader, wanted->pool, interner->ends, wanted->strings);
}

/* Takes a run of numbers and of bytes. All of the numbers end where the bytes do until they are
 * used, and the last is never used, so each string still begins where the one before it ends. */
static void renew(gr_task *task, gr_pool *pool, gr_interner *interner, gr_lease *lease,
                  size_t size) {
    enum { STRINGS_IN_A_LEASE = 256, BYTES_IN_A_LEASE = 64 << 10 };
    size_t used = lease->next - lease->first + 1;
    size_t usual = (lease->next_byte - lease->first_byte + size + used - 1) / used;
    size_t strings = 2 * used < STRINGS_IN_A_LEASE ? 2 * used : STRINGS_IN_A_LEASE;
    if (strings * usual > BYTES_IN_A_LEASE) strings = BYTES_IN_A_LEASE / usual + 2;
    room_wanted wanted = {pool, interner, strings, size + (strings - 2) * usual};
    for (;;) {
        gr_lock(task);
        size_t first = interner->ends.count, start = interner->bytes.count;
        bool fits = !is_crowded(first + strings, interner->slot_count) &&
                    first + strings <= interner->ends.capacity &&
                    start + wanted.bytes < interner->bytes.capacity;
        if (fits) {
            *lease = (gr_lease){
                interner, first, first, first + strings - 1, start, start, start + wanted.bytes};
            for (size_t i = first; i <= lease->end; i++) interner->ends.items[i] = lease->end_byte;
            GR_POKE(interner->ends.count, first + strings);
            GR_POKE(interner->bytes.count, lease->end_byte);
        }
        gr_unlock(task);
        if (fits) return;
        gr_exclusively(task, make_room, &wanted);
    }
}

/* A string is written first, and then one exchange both claims its slot and shows it to others. */
GR_SPECIALISED uint32_t add_in_crew(gr_task *task, gr_pool *pool, gr_interner *interner,
                                    const entry *added) {
    gr_lease *lease = gr_lease_on(task->hand, interner);
    size_t size = size_of(added);
    for (;;) {
        uint64_t seen = 0, *slot = interner->slot_count ? slot_for(interner, added, &seen) : NULL;
        if (seen) return (uint32_t)seen - 1;
        if (!slot || lease->next == lease->end || size > lease->end_byte - lease->next_byte) {
            renew(task, pool, interner, lease, size);
            continue;
        }
        write_entry(interner->bytes.items + lease->next_byte, added);
        interner->ends.items[lease->next] = lease->next_byte + size;
        if (__atomic_compare_exchange_n(slot, &seen,
                                        (uint64_t)added->hash << 32 | (lease->next + 1), false,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
            lease->next_byte += size;
            return (uint32_t)lease->next++;
        }
    }
}

uint32_t gr_intern(gr_task *task, gr_pool *pool, gr_interner *interner, const void *bytes,
                   size_t length) {
    entry added = {.bytes = bytes, .length = length, .hash = gr_hash_bytes(bytes, length)};
    return task->hand ? add_in_crew(task, pool, interner, &added)
                      : add_alone(task, pool, interner, &added);
}

uint32_t gr_intern_noted(gr_task *task, gr_pool *pool, gr_interner *interner, const void *bytes,
                         size_t length, const void *note, uint32_t note_length) {
    entry added = {bytes, note, length, note_length, gr_hash_bytes(bytes, length)};
    return task->hand ? add_in_crew(task, pool, interner, &added)
                      : add_alone(task, pool, interner, &added);
}

GR_SPECIALISED uint32_t find(const gr_interner *interner, const entry *sought) {
    uint64_t seen = 0;
    if (interner->slot_count) slot_for(interner, sought, &seen);
    return (uint32_t)seen - 1;
}

uint32_t gr_find_interned(const gr_interner *interner, const void *bytes, size_t length) {
    return find(interner, &(entry){bytes, NULL, length, 0, gr_hash_bytes(bytes, length)});
}

uint32_t gr_find_noted(const gr_interner *interner, const void *bytes, size_t length) {
    return find(interner, &(entry){bytes, "", length, 0, gr_hash_bytes(bytes, length)});
}

void gr_interner_keep(gr_task *task, gr_pool *pool, gr_interner *interner, const uint64_t *kept) {
    gr_interner old = *interner, left = {.bytes.items = old.bytes.items,
                                         .ends.items = old.ends.items,
                                         .slot_count = 16};
    if (!old.ends.count) return;
    *interner = (gr_interner){0};
    gr_free(pool, old.slots);
    for (size_t number = 0, start = 0; number < old.ends.count; number++) {
        size_t length = old.ends.items[number] - start;
        if (kept[number / 64] >> number % 64 & 1) {
            memmove(left.bytes.items + left.bytes.count, old.bytes.items + start, length);
            left.ends.items[left.ends.count++] = left.bytes.count += length;
        }
        start += length;
    }
    left.bytes.capacity = left.bytes.count + 1, left.ends.capacity = left.ends.count + 1;
    left.bytes.items = gr_resize(task, pool, left.bytes.items, left.bytes.capacity, 1);
    left.ends.items = gr_resize(task, pool, left.ends.items, left.ends.capacity, sizeof(size_t));
    while (is_crowded(left.ends.count, left.slot_count)) left.slot_count *= 2;
    left.slots = gr_alloc(task, pool, left.slot_count, sizeof *left.slots);
    for (uint32_t number = 0; number < left.ends.count; number++) {
        size_t length;
        const void *bytes = gr_interned(&left, number, &length);
        place(left.slots, left.slot_count,
              (uint64_t)gr_hash_bytes(bytes, length) << 32 | (number + 1));
    }
    *interner = left;
}

void gr_interner_free(gr_pool *pool, gr_interner *interner) {
    gr_free(pool, interner->bytes.items);
    gr_free(pool, interner->ends.items);
    gr_free(pool, interner->slots);
    *interner = (gr_interner){0};
}
