#include "rules/boards/equivalence.h"

#include <stdlib.h>

#include "state/interner.h"
#include <string.h>

enum {
    COLOURING_ROUNDS = 3, /* tells most cells apart, and long paths would need hundreds more */
    FREE_TRIALS = 1000,   /* for each size of part, before matches must pay for them */
    TRIALS_PER_MATCH = 3,
    LENGTH_OF_A_TRIAL = 1024, /* a longer description counts as several */
    SHARE_OF_MEMORY = 8       /* descriptions take at most the memory over this */
};

/* A part's moves, with its cells numbered from 0 in their order on the board. Each move is two
 * lists, each of them after its length: the cells that it needs, and all that it takes. */
typedef struct {
    const uint16_t *moves;
    size_t length, move_count, cell_count;
} structure;

enum { SIZE_CLASSES = 64 };

/* What the cache holds. */
typedef struct {
    gr_pool *pool;
    gr_map aliases;           /* for each part met: the place of its representative, plus one */
    gr_interner descriptions; /* with the same as a note */
    gr_shared_words representatives; /* a part for each description */
    _Atomic size_t bytes;            /* about how much those three hold */
    /* By size of part: how many were described, and how many of those were already known. */
    uint64_t tried[SIZE_CLASSES], matched[SIZE_CLASSES];
} described;

static inline const uint16_t *after_list(const uint16_t *list) { return list + 1 + list[0]; }
static inline const uint16_t *after_move(const uint16_t *move) {
    return after_list(after_list(move));
}

static structure structure_of(gr_task *task, const gr_placement *placement, gr_describer *work,
                              const uint64_t *part) {
    gr_pool *pool = &task->scratch;
    size_t words = placement->rules.key_words, cell_count = 0;
    GR_RESERVE(task, pool, work->legal, placement->moves.count);
    GR_RESERVE(task, pool, work->numbers, 64 * words);
    uint16_t *numbers = work->numbers.items;
    for (size_t i = 0; i < words; i++)
        for (uint64_t rest = part[i]; rest; rest &= rest - 1)
            numbers[64 * i + gr_lowest(rest)] = (uint16_t)cell_count++;

    size_t move_count = gr_legal_moves(placement, part, work->legal.items), length = 0;
    for (size_t n = 0; n < move_count; n++) {
        const gr_placing *move = &placement->moves.items[work->legal.items[n]];
        GR_RESERVE(task, pool, work->incidence, length + 2 + 2 * cell_count);
        uint16_t *list = work->incidence.items + length, *next = list + 1;
        for (size_t i = 0; i < move->need_count; i++)
            *next++ = numbers[gr_needs_of(placement, move)[i]];
        *list = (uint16_t)move->need_count;
        list = next++;
        for (size_t i = move->low; i < move->high; i++)
            for (uint64_t rest = part[i] & gr_taken_by(placement, move, i); rest; rest &= rest - 1)
                *next++ = numbers[64 * i + gr_lowest(rest)];
        *list = (uint16_t)(next - list - 1);
        length = (size_t)(next - work->incidence.items);
    }
    gr_work(task, 30 * length);
    return (structure){work->incidence.items, length, move_count, cell_count};
}

static inline uint64_t colour_of_move(const uint16_t *move, const uint64_t *colours) {
    uint64_t needed = 0, taken = 0;
    const uint16_t *takes = after_list(move);
    for (size_t i = 1; i <= move[0]; i++) needed += colours[move[i]];
    for (size_t i = 1; i <= takes[0]; i++) taken += colours[takes[i]];
    return gr_mix(gr_mix(1, needed), taken);
}

/* Colours each cell by the moves that it is in, and those by their cells, a few times over. */
static void colour_cells(structure part, uint64_t *colours, uint64_t *sums) {
    for (size_t cell = 0; cell < part.cell_count; cell++) colours[cell] = 1, sums[cell] = 0;
    for (int round = 0; round < COLOURING_ROUNDS; round++) {
        for (const uint16_t *move = part.moves; move < part.moves + part.length;) {
            uint64_t colour = colour_of_move(move, colours);
            for (int list = 0; list < 2; list++, move = after_list(move), colour >>= 1)
                for (size_t i = 1; i <= move[0]; i++) sums[move[i]] += colour;
        }
        for (size_t cell = 0; cell < part.cell_count; cell++) colours[cell] = gr_mix(1, sums[cell]);
    }
}

static int by_colour(const void *a, const void *b) {
    const gr_coloured *x = a, *y = b;
    if (x->colour != y->colour) return x->colour < y->colour ? -1 : 1;
    return (x->index > y->index) - (x->index < y->index);
}

static int ascending(const void *a, const void *b) {
    return *(const uint16_t *)a - *(const uint16_t *)b;
}

/* Copies a list with its cells renumbered, in order. */
static uint16_t *put_renumbered(uint16_t *next, const uint16_t *list, const uint16_t *numbers) {
    size_t length = *next++ = list[0];
    for (size_t i = 0; i < length; i++) {
        uint16_t cell = numbers[list[i + 1]];
        size_t place = i;
        for (; length <= 32 && place && next[place - 1] > cell; place--)
            next[place] = next[place - 1];
        next[place] = cell;
    }
    if (length > 32) qsort(next, length, sizeof *next, ascending);
    return next + length;
}

/* Fills `work->description`, which is as long as the structure. */
static void describe(gr_task *task, gr_describer *work, structure part) {
    gr_pool *pool = &task->scratch;
    GR_RESERVE(task, pool, work->colours, 2 * part.cell_count);
    GR_RESERVE(task, pool, work->cell_order, part.cell_count);
    GR_RESERVE(task, pool, work->move_order, part.move_count);
    GR_RESERVE(task, pool, work->description, part.length);
    uint64_t *colours = work->colours.items;
    gr_coloured *cells = work->cell_order.items, *moves = work->move_order.items;

    colour_cells(part, colours, colours + part.cell_count);
    for (size_t cell = 0; cell < part.cell_count; cell++)
        cells[cell] = (gr_coloured){colours[cell], cell};
    qsort(cells, part.cell_count, sizeof *cells, by_colour);
    for (size_t number = 0; number < part.cell_count; number++) {
        work->numbers.items[cells[number].index] = (uint16_t)number;
        colours[cells[number].index] = gr_mix(1, number);
    }

    const uint16_t *move = part.moves;
    for (size_t n = 0; n < part.move_count; n++, move = after_move(move))
        moves[n] = (gr_coloured){colour_of_move(move, colours), (size_t)(move - part.moves)};
    qsort(moves, part.move_count, sizeof *moves, by_colour);
    uint16_t *next = work->description.items;
    for (size_t n = 0; n < part.move_count; n++) {
        next = put_renumbered(next, part.moves + moves[n].index, work->numbers.items);
        next = put_renumbered(next, after_list(part.moves + moves[n].index), work->numbers.items);
    }
}

/* Four classes for each doubling of the size. */
static size_t size_class(size_t cells) {
    return cells < 8 ? cells : 4 * (gr_highest(cells) - 2) + (cells >> (gr_highest(cells) - 2));
}

/* Threads may lose each other's additions, which only steer a heuristic. */
static void add_roughly(uint64_t *counter, uint64_t count) {
    GR_POKE(*counter, GR_PEEK(*counter) + count);
}

/* The alias of a part that has none yet; 0 if there is no room to describe it. */
static uint32_t new_alias(gr_worker *worker, gr_describer *work, described *known,
                          const uint64_t *part, size_t class) {
    gr_task *task = worker->task;
    gr_pool *pool = known->pool;
    size_t words = worker->rules->key_words;
    structure found = structure_of(task, gr_placement_of(worker), work, part);
    size_t trials = 1 + found.length / LENGTH_OF_A_TRIAL;
    add_roughly(&known->tried[class], trials);
    size_t bytes = found.length * sizeof(uint16_t), entry = gr_bucket_size(words) / 2;
    size_t allowed = gr_available(pool->budget) / SHARE_OF_MEMORY;
    if (known->bytes + 4 * bytes + 16 * entry > allowed) return 0;

    describe(task, work, found);
    uint32_t alias, number = gr_find_noted(&known->descriptions, work->description.items, bytes);
    if (number != GR_NOT_INTERNED) {
        add_roughly(&known->matched[class], trials);
        known->bytes += entry;
    } else {
        known->bytes += bytes + 2 * entry;
        size_t place = gr_take_words(task, pool, &known->representatives, words);
        if (place >= UINT32_MAX) return 0;
        gr_copy_key(known->representatives.items + place, part, words);
        alias = (uint32_t)place + 1;
        number = gr_intern_noted(task, pool, &known->descriptions, work->description.items, bytes,
                                 &alias, sizeof alias);
    }
    memcpy(&alias, gr_note_of(&known->descriptions, number, &bytes), sizeof alias);
    gr_map_share(task, pool, &known->aliases, part, words, (gr_finding){.fact = alias});
    return alias;
}

void gr_find_equivalent(gr_worker *worker, gr_describer *work, uint64_t *part) {
    described *known = gr_cache_slot(worker->task, worker->cache, GR_SLOT_RULES, sizeof *known);
    if (!known->pool) known->pool = &worker->cache->pool;
    size_t words = worker->rules->key_words, class = size_class(gr_size(part, words));
    uint32_t alias = gr_map_get(&known->aliases, part, words);
    if (!alias && GR_PEEK(known->tried[class]) <
                      FREE_TRIALS + TRIALS_PER_MATCH * GR_PEEK(known->matched[class]))
        alias = new_alias(worker, work, known, part, class);
    if (alias) gr_copy_key(part, known->representatives.items + alias - 1, words);
}
