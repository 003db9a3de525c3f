/* The functions of a script, as both Lua and compiled code run them. */
#ifndef GRUNDY_SCRIPT_CALLBACKS_H
#define GRUNDY_SCRIPT_CALLBACKS_H

#include "rules/rules.h"

#pragma GCC visibility push(hidden)

typedef enum { GR_MOVES, GR_SPLIT, GR_CANONICAL, GR_WEIGHT, GR_RESULT, GR_CALLBACKS } gr_callback;

/* What a script's states and options may be. */
typedef struct {
    bool heaps;                /* states are integers from 0 */
    bool has_result;           /* so no option leaves nothing, and no unfinished state lacks one */
    const char *without_parts; /* the field that allows `move` one state only, or NULL */
} gr_script_kind;

/* One call of a callback. `moves` adds options to `out`, and `split` and `canonical` add keys to
 * its words. */
typedef struct {
    gr_callback callback;
    uint64_t state;
    gr_options *out;
    double weight;
    gr_result result;
} gr_rule_call;

/* The result that a letter stands for, or GR_UNFINISHED. */
static inline gr_result gr_result_of_letter(char letter) {
    letter |= 'a' - 'A';
    return letter == 'p'   ? GR_LOST
           : letter == 'd' ? GR_DRAWN
           : letter == 'n' ? GR_WON
                           : GR_UNFINISHED;
}

static inline uint32_t gr_sparse_entry(const gr_solved *solved, uint64_t key) {
    return solved->look_up ? solved->look_up(solved->table, key) : GR_UNSOLVED;
}

static inline uint32_t gr_entry_of_key(const gr_solved *solved, uint64_t key) {
    gr_dense *dense;
    size_t place = gr_place_of_key(solved->dense, key, &dense);
    return place == SIZE_MAX ? gr_sparse_entry(solved, key)
                             : (uint32_t)gr_values_peek(&dense->entries, place);
}

/* As gr_end_option, and shows the option to the watcher. Returns true if no more are wanted. */
static inline bool gr_show_option(gr_task *task, gr_options *out) {
    gr_end_option(task, out);
    return out->is_cut_short = out->watcher && out->watcher(out, out->context);
}

/* The same, but the option may be marked instead. */
static inline bool gr_offer_option(gr_task *task, gr_options *out) {
    if (out->solved) {
        size_t start = gr_option_start(out, out->ends.count);
        uint32_t entry = GR_VALUE_ZERO;
        for (size_t at = start; at < out->words.count && entry; at++) {
            uint32_t next = gr_entry_of_key(out->solved, out->words.items[at]);
            entry = at == start ? next : gr_entry_of_sum(entry, next);
        }
        if (gr_mark(out->solved, entry)) {
            out->words.count = start;
            return false;
        }
    }
    return gr_show_option(task, out);
}

#pragma GCC visibility pop
#endif
