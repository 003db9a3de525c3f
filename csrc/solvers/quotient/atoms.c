#include "solvers/quotient/atoms.h"

#include "solvers/cycle.h"

/* What is stored for a key. */
enum { NOT_MET, HAS_NO_MOVE, FIRST_ATOM };

void gr_free_atoms(gr_pool *pool, gr_atoms *atoms) {
    gr_interner_free(pool, &atoms->options);
    gr_interner_free(pool, &atoms->sums);
    for (size_t i = 0; i < atoms->games.count; i++) gr_map_free(pool, &atoms->games.items[i].atoms);
    gr_free(pool, atoms->games.items);
    *atoms = (gr_atoms){0};
}

static gr_map *met_keys(const gr_atom_walk *walk) {
    return &walk->atoms->games.items[walk->game].atoms;
}

static uint32_t look_up(const gr_atom_walk *walk, const uint64_t *key) {
    return gr_map_get(met_keys(walk), key, walk->worker->rules->key_words);
}

/* Appends the atoms of keys that have all been met. */
static void add_atoms(gr_atom_walk *walk, const uint64_t *keys, size_t words, gr_numbers *sum) {
    gr_task *task = walk->effort->task;
    for (size_t at = 0; at < words; at += walk->worker->rules->key_words) {
        uint32_t fact = look_up(walk, keys + at);
        if (fact != HAS_NO_MOVE) GR_PUSH(task, &task->scratch, *sum, fact - FIRST_ATOM);
    }
}

static uint32_t number_of(gr_atom_walk *walk, gr_interner *lists, const gr_numbers *list) {
    size_t bytes = list->count * sizeof *list->items;
    if (!walk->admit) return gr_find_interned(lists, list->items, bytes);
    return gr_intern(walk->effort->task, walk->pool, lists, list->items, bytes);
}

uint32_t gr_sum_of(gr_atom_walk *walk, gr_numbers *atoms) {
    gr_sort_numbers(atoms->items, atoms->count);
    if (walk->atoms->sums.ends.count == GR_PACKED_SUM)
        gr_fail(walk->effort->task, GR_MEMORY,
                "out of memory: a quotient holds at most 2^31 different options");
    if (atoms->count > 2 || (atoms->count && atoms->items[atoms->count - 1] >= GR_PACKED_ATOMS))
        return number_of(walk, &walk->atoms->sums, atoms);
    uint32_t sum = GR_PACKED_SUM;
    for (size_t i = 0; i < atoms->count; i++) sum |= (atoms->items[i] + 1) << i * GR_PACKED_BITS;
    return sum;
}

static const uint64_t *key_on_line(const void *search, size_t place) {
    const gr_atom_walk *walk = search;
    return walk->words.items + walk->frames.items[place].key;
}

/* Each move leads to earlier atoms, so no line through known ones is longer than they are many. */
static bool may_go_deeper(const gr_atom_walk *walk) {
    const gr_effort *effort = walk->effort;
    size_t depth = walk->frames.count;
    if (!walk->admit && depth > gr_atom_count(walk->atoms)) return false;
    if (effort->allowance == GR_NO_ALLOWANCE_LIMIT) gr_check_depth(effort->task, depth);
    return depth <= effort->task->max_depth && !gr_is_spent(effort);
}

static bool push(gr_atom_walk *walk, const uint64_t *state) {
    gr_task *task = walk->effort->task;
    size_t key_words = walk->worker->rules->key_words, depth = walk->frames.count;
    gr_check_for_cycle((gr_line){walk->worker, depth, key_on_line, walk}, state,
                       gr_landmark(depth));
    if (!may_go_deeper(walk)) return false;
    uint64_t key[GR_MAX_KEY_WORDS]; /* `state` may lie in `words`, which is about to grow */
    gr_copy_key(key, state, key_words);
    gr_options *found = &walk->found;
    gr_expand(walk->worker, key, found);
    gr_spend(walk->effort, 300 + 400 * found->ends.count + 20 * found->words.count);

    size_t start = walk->words.count, first = start + key_words;
    GR_PUSH(task, &task->scratch, walk->frames, ((gr_atom_frame){start, walk->ends.count, first}));
    GR_RESERVE(task, &task->scratch, walk->words, key_words + found->words.count);
    gr_copy_key(walk->words.items + start, key, key_words);
    gr_copy_key(walk->words.items + first, found->words.items, found->words.count);
    walk->words.count = first + found->words.count;
    for (size_t i = 0; i < found->ends.count; i++)
        GR_PUSH(task, &task->scratch, walk->ends, first + found->ends.items[i]);
    return true;
}

/* The atom of the top frame, all of whose options have been met; or GR_NOT_INTERNED. */
static uint32_t atom_of(gr_atom_walk *walk, gr_atom_frame top) {
    gr_task *task = walk->effort->task;
    gr_numbers *options = &walk->options;
    options->count = 0;
    size_t start = top.key + walk->worker->rules->key_words;
    for (size_t i = top.first_end; i < walk->ends.count; start = walk->ends.items[i++]) {
        gr_work(task, 100);
        walk->option.count = 0;
        add_atoms(walk, walk->words.items + start, walk->ends.items[i] - start, &walk->option);
        uint32_t sum = gr_sum_of(walk, &walk->option);
        if (sum == GR_NOT_INTERNED) return sum;
        GR_PUSH(task, &task->scratch, *options, sum);
    }
    gr_sort_numbers(options->items, options->count);
    size_t distinct = 1;
    for (size_t i = 1; i < options->count; i++)
        if (options->items[i] != options->items[distinct - 1])
            options->items[distinct++] = options->items[i];
    options->count = distinct;
    return number_of(walk, &walk->atoms->options, options);
}

static bool pop(gr_atom_walk *walk) {
    gr_atom_frame top = walk->frames.items[walk->frames.count - 1];
    uint32_t fact = HAS_NO_MOVE;
    if (top.first_end < walk->ends.count) {
        uint32_t atom = atom_of(walk, top);
        if (atom == GR_NOT_INTERNED || (walk->admit && !walk->admit(walk))) return false;
        fact = FIRST_ATOM + atom;
    }
    gr_map_put(walk->effort->task, walk->pool, met_keys(walk), walk->words.items + top.key,
               walk->worker->rules->key_words, fact, 0);
    walk->words.count = top.key;
    walk->ends.count = top.first_end;
    walk->frames.count--;
    return true;
}

static bool meet(gr_atom_walk *walk, const uint64_t *part) {
    if (look_up(walk, part)) return true;
    walk->words.count = walk->ends.count = walk->frames.count = 0;
    bool goes_on = push(walk, part);
    while (goes_on && walk->frames.count) {
        gr_atom_frame *top = &walk->frames.items[walk->frames.count - 1];
        const uint64_t *words = walk->words.items;
        while (top->cursor < walk->words.count && look_up(walk, words + top->cursor))
            top->cursor += walk->worker->rules->key_words;
        goes_on = top->cursor < walk->words.count ? push(walk, words + top->cursor) : pop(walk);
    }
    return goes_on;
}

bool gr_find_atoms(gr_atom_walk *walk, gr_worker *game, uint64_t identity, const uint64_t *state,
                   gr_numbers *sum) {
    gr_atoms *atoms = walk->atoms;
    walk->worker = game;
    walk->game = 0;
    while (walk->game < atoms->games.count && atoms->games.items[walk->game].identity != identity)
        walk->game++;
    if (walk->game == atoms->games.count)
        GR_PUSH(game->task, walk->pool, atoms->games, (gr_met_keys){.identity = identity});

    gr_work(game->task, 200);
    gr_reduce(game, state, &walk->parts);
    for (size_t at = 0; at < walk->parts.words.count; at += game->rules->key_words)
        if (!meet(walk, walk->parts.words.items + at)) return false;
    add_atoms(walk, walk->parts.words.items, walk->parts.words.count, sum);
    return true;
}
