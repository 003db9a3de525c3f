/* An *atlas* numbers the states that a solver meets, and keeps their options. It may hold states of
 * several games. A solver keeps what it finds out about them in an array of its own, by number.
 *
 * The options of a state stand together in `options`: how many there are, and then each in turn.
 * An option of one part is that part, and one of no parts is the Nim heap 0. Any other is
 * GR_SEVERAL plus the number of its parts, and then those. */
#ifndef GRUNDY_ATLAS_H
#define GRUNDY_ATLAS_H

#include "rules/rules.h"

#pragma GCC visibility push(hidden)

typedef GR_VECTOR(uint32_t) gr_numbers;

/* Names a part: twice the size of a Nim heap, or twice the number of a state plus one. */
typedef uint32_t gr_part_id;

#define GR_SEVERAL 0x80000000U

static inline bool gr_is_heap(gr_part_id part) { return !(part & 1); }
static inline gr_part_id gr_heap_part(uint32_t size) { return 2 * size; }
static inline gr_part_id gr_state_part(size_t number) { return 2 * (gr_part_id)number + 1; }

/* When a game's cache is dropped its keys are void, and it comes back under a new identity. */
typedef struct {
    uint64_t identity;
    gr_worker *worker; /* valid in the task that last admitted the game */
    gr_map parts;      /* by key */
} gr_atlas_game;

/* Places in the atlas's `games`, `keys` and `options`. The last is 0 until it is expanded. */
typedef struct {
    uint32_t game, key, options;
} gr_atlas_state;

/* Empty when zeroed. */
typedef struct {
    gr_cache *cache; /* that holds it, and counts its states */
    GR_VECTOR(gr_atlas_game) games;
    GR_VECTOR(gr_atlas_state) states;
    GR_VECTOR(uint64_t) keys;
    gr_numbers options;
} gr_atlas;

/* A task admits each game before it uses that game's states. Returns its place in `games`. */
uint32_t gr_atlas_admit(gr_atlas *atlas, gr_cache *cache, gr_worker *worker, uint64_t identity);

/* Numbers a state if it is new. */
gr_part_id gr_atlas_part(gr_atlas *atlas, uint32_t game, const uint64_t *key);

/* Adds the options of a state, and numbers their parts. `found` is scratch. */
void gr_atlas_expand(gr_atlas *atlas, gr_part_id part, gr_options *found);

/* Makes room for more in `options`. */
void gr_atlas_reserve(gr_task *task, gr_atlas *atlas, size_t extra);

static inline gr_atlas_state *gr_atlas_state_of(const gr_atlas *atlas, gr_part_id part) {
    return &atlas->states.items[part / 2];
}

static inline const uint64_t *gr_atlas_key(const gr_atlas *atlas, gr_part_id part) {
    return atlas->keys.items + gr_atlas_state_of(atlas, part)->key;
}

static inline gr_worker *gr_atlas_worker(const gr_atlas *atlas, gr_part_id part) {
    return atlas->games.items[gr_atlas_state_of(atlas, part)->game].worker;
}

/* Some options of a state: how many, and the place of the first. */
typedef struct {
    uint32_t count, at;
} gr_atlas_options;

static inline gr_atlas_options gr_options_of(const gr_atlas *atlas, gr_part_id part) {
    uint32_t place = gr_atlas_state_of(atlas, part)->options;
    return (gr_atlas_options){atlas->options.items[place], place + 1};
}

/* The parts of one option. They move when `options` grows. */
typedef struct {
    const gr_part_id *items;
    uint32_t count;
} gr_parts;

static inline gr_parts gr_parts_at(const gr_atlas *atlas, uint32_t place) {
    const uint32_t *first = atlas->options.items + place;
    return *first < GR_SEVERAL ? (gr_parts){first, 1} : (gr_parts){first + 1, *first - GR_SEVERAL};
}

/* The place that follows an option. */
static inline uint32_t gr_after_option(const gr_atlas *atlas, uint32_t place) {
    gr_parts parts = gr_parts_at(atlas, place);
    return (uint32_t)(parts.items + parts.count - atlas->options.items);
}

/* Drops the first of some options, and returns its parts. */
static inline gr_parts gr_take_option(const gr_atlas *atlas, gr_atlas_options *rest) {
    gr_parts first = gr_parts_at(atlas, rest->at);
    *rest = (gr_atlas_options){rest->count - 1, gr_after_option(atlas, rest->at)};
    return first;
}

#pragma GCC visibility pop
#endif
