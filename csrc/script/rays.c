/* Marks a whole row of options at once, where the entries of each part lie evenly apart. */
#include "script/offer.h"

enum { MOST_PARTS = 8, ROUNDS_PER_CHECK = 32, ROUNDS_PER_POLL = 1 << 16, LANES = 8 };

typedef struct {
    const char *next;
    ptrdiff_t step;
    uint16_t mask;
} ray;

typedef uint16_t lanes __attribute__((vector_size(2 * LANES)));
typedef uint16_t unaligned_entry __attribute__((aligned(1), may_alias));

/* Other threads may be raising the entries. No read splits one, and any that it finds is true. */
#define READS_ENTRIES __attribute__((no_sanitize("thread")))

/* Also lowers `rounds` to those in which all the fields are in view. */
static ray ray_of(const gr_view *view, const gr_any *first, const gr_any *second, size_t count,
                  uint64_t *rounds) {
    ray found = {view->entries, 0, (uint16_t)view->mask};
    for (size_t i = 0; i < count; i++) {
        uint64_t start = first[i].bits, extent = view->fields[i].extent;
        if ((first[i].tag | 1) != view->fields[i].kind || start >= extent ||
            second[i].bits >= extent)
            return *rounds = 0, found;
        int64_t change = (int64_t)(second[i].bits - start);
        uint64_t room = change > 0 ? extent - 1 - start : start,
                 pace = (uint64_t)(change < 0 ? -change : change);
        if (pace > 1) room /= pace;
        if (pace && room < *rounds) *rounds = room + 1;
        found.next += start * view->fields[i].stride;
        found.step += change * (ptrdiff_t)view->fields[i].stride;
    }
    return found;
}

/* An entry that cannot be marked is found afterwards, by its mark. */
READS_ENTRIES GR_INLINE uint64_t mark_entries(const gr_run *run, ray self, uint64_t rounds,
                                              bool is_wide) {
    uint32_t *marks = run->marks, stamp = run->stamp, unmarkable = ~run->markable;
    uint64_t done = 0;
    for (size_t size = ROUNDS_PER_CHECK; size >= LANES; size /= 4)
        for (; done + size <= rounds; done += size) {
            for (size_t left = size; left; left -= LANES) {
                size_t entries[LANES];
#pragma GCC unroll 8
                for (size_t i = 0; i < LANES; i++, self.next += self.step)
                    entries[i] =
                        is_wide ? *(const uint16_t *)self.next : *(const uint8_t *)self.next;
#pragma GCC unroll 8
                for (size_t i = 0; i < LANES; i++) marks[entries[i]] = stamp;
            }
            if (marks[GR_UNSOLVED] == stamp || marks[unmarkable] == stamp)
                return marks[GR_UNSOLVED] = marks[unmarkable] = 0, done;
        }
    return done;
}

READS_ENTRIES GR_INLINE lanes row_at(const char *start, bool is_wide) {
    lanes wide;
    uint8_t narrow __attribute__((vector_size(LANES)));
    if (is_wide) return memcpy(&wide, start, sizeof wide), wide;
    return memcpy(&narrow, start, sizeof narrow), __builtin_convertvector(narrow, lanes);
}

READS_ENTRIES GR_INLINE lanes next_entries(ray *self) {
    typedef uint32_t pairs __attribute__((vector_size(sizeof(lanes))));
    const char *at = self->next;
    bool is_wide = self->mask > UINT8_MAX;
    self->next += LANES * self->step;
    if (self->step == 1 + is_wide) return row_at(at, is_wide);
    if (self->step == -1 - is_wide) {
        pairs row = (pairs)row_at(at + (LANES - 1) * self->step, is_wide);
        row = (pairs){row[3], row[2], row[1], row[0]};
        return (lanes)(row << 16 | row >> 16);
    }
    lanes found = {0};
#pragma GCC unroll 8
    for (size_t i = 0; i < LANES; i++, at += self->step) found[i] = *(const unaligned_entry *)at;
    return found & self->mask;
}

/* Takes that many vectors of rounds, unless one of them has an option that cannot be marked. */
READS_ENTRIES GR_INLINE bool mark_sums_in(const gr_run *run, ray *rays, size_t parts,
                                          size_t vectors) {
    lanes values[ROUNDS_PER_CHECK / LANES] = {{0}}, stops = {0};
    for (size_t i = 0; i < parts; i++) {
        ray part = rays[i];
#pragma GCC unroll 4
        for (size_t n = 0; n < vectors; n++) {
            lanes entries = next_entries(&part);
            values[n] ^= entries - GR_VALUE_ZERO, stops |= (lanes)(entries >> 1 == 0);
        }
        rays[i].next = part.next;
    }
    for (size_t n = 0; n < vectors && !(run->markable & GR_VALUE_ZERO); n++)
        stops |= (lanes)(values[n] == 0);
    uint64_t halves[2];
    memcpy(halves, &stops, sizeof halves);
    if (halves[0] | halves[1]) return false;
    uint32_t *marks = run->marks + GR_VALUE_ZERO, stamp = run->stamp;
    uint16_t sums[ROUNDS_PER_CHECK];
    memcpy(sums, values, sizeof sums);
#pragma GCC unroll 8
    for (size_t i = 0; i < LANES * vectors; i++) marks[sums[i]] = stamp;
    return true;
}

READS_ENTRIES static uint64_t mark_sums(const gr_run *run, ray *rays, size_t parts,
                                        uint64_t rounds) {
    uint64_t done = 0;
    for (; done + ROUNDS_PER_CHECK <= rounds; done += ROUNDS_PER_CHECK)
        if (!mark_sums_in(run, rays, parts, ROUNDS_PER_CHECK / LANES)) return done;
    while (done + LANES <= rounds && mark_sums_in(run, rays, parts, 1)) done += LANES;
    return done;
}

READS_ENTRIES uint64_t gr_mark_ray(gr_run *run, const uint8_t *forms, size_t parts,
                                   const gr_any *fields, uint64_t rounds) {
    const gr_form *known = ((gr_runner *)run)->program->exports->forms;
    ray rays[MOST_PARTS];
    if (!parts) return 0;
    size_t count = 0;
    for (size_t i = 0; i < parts; i++) count += known[forms[i]].count;
    for (size_t i = 0; i < parts; fields += known[forms[i++]].count)
        rays[i] =
            ray_of(&run->views[forms[i]], fields, fields + count, known[forms[i]].count, &rounds);
    for (uint64_t done = 0;;) {
        uint64_t wanted = rounds - done < ROUNDS_PER_POLL ? rounds - done : ROUNDS_PER_POLL;
        uint64_t marked = parts > 1                ? mark_sums(run, rays, parts, wanted)
                          : rays->mask > UINT8_MAX ? mark_entries(run, *rays, wanted, true)
                                                   : mark_entries(run, *rays, wanted, false);
        gr_spend(run, marked * parts / 2);
        done += marked;
        if (marked < ROUNDS_PER_POLL) return done;
        if (parts == 1) rays->next += ROUNDS_PER_POLL * rays->step;
    }
}
