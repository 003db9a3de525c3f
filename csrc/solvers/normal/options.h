/* Puts a state's options on the stack: looked up, weighed and sorted. Inline, for normal.c. */
#ifndef GRUNDY_NORMAL_OPTIONS_H
#define GRUNDY_NORMAL_OPTIONS_H

#include <stdlib.h>

#include "base/bits.h"
#include "solvers/normal/stack.h"

#pragma GCC visibility push(hidden)

/* Drops each pair of equal parts from an option. */
GR_SPECIALISED void cancel_twins(gr_normal *solver, option *sum, size_t words) {
    size_t kept = 0;
    for (size_t n = 0; n < sum->part_count; n++) {
        const part *next = part_at(solver, nth_part(sum, n, words));
        size_t place = 0;
        while (place < kept &&
               !gr_same_key(part_at(solver, nth_part(sum, place, words))->key, next->key, words))
            place++;
        const part *moved = place < kept ? part_at(solver, nth_part(sum, --kept, words)) : next;
        kept += moved == next;
        part_at(solver, nth_part(sum, place, words))->fact = moved->fact;
        gr_copy_key(part_at(solver, nth_part(sum, place, words))->key, moved->key, words);
    }
    sum->part_count = (uint32_t)kept;
}

/* Looks up each part in `found`, and puts the unsolved ones on the stack. Nothing here branches on
 * a fact, or on where an option ends, because neither can be predicted. */
GR_SPECIALISED void take_parts(gr_normal *solver, size_t words) {
    const gr_glance facts = gr_glance_at(solver->facts);
    const uint64_t *keys = solver->found.words.items;
    const size_t end = solver->found.words.count;
    for (size_t at = 0; facts.sparse.bucket_count && at < end; at += words)
        if (!gr_may_be_dense(&facts, keys + at, words))
            gr_map_prefetch(&facts.sparse, keys + at, words);

    uint64_t *stack = solver->part_words.items;
    tally *tallies = solver->tallies.items, so_far = {(uint32_t)solver->part_words.count, 0};
    *tallies = so_far;
    for (size_t at = 0; at < end; at += words) {
        gr_fact fact = gr_recall(&facts, keys + at, words);
        uint32_t if_exact = -(fact / GR_EXACT);
        part *added = (part *)(stack + so_far.top);
        added->fact = fact;
        gr_copy_key(added->key, keys + at, words);
        so_far.top += ~if_exact & (uint32_t)(words + 1);
        so_far.facts ^= fact & if_exact;
        *++tallies = so_far;
    }
    solver->part_words.count = so_far.top;
}

/* Moves the options in `found` onto the stack, looking up each part. Returns the set of small
 * values among the solved options, and leaves those options out unless `keep_all`. */
GR_SPECIALISED gr_fact take_options(gr_normal *solver, bool keep_all, size_t words) {
    gr_task *task = solver->task;
    const gr_options *found = &solver->found;
    const size_t *ends = found->ends.items, count = found->ends.count;
    size_t part_count = found->words.count / words;
    if (solver->part_words.count + 2 * found->words.count > INT32_MAX ||
        solver->options.count + count > INT32_MAX)
        gr_fail(task, GR_MEMORY, "the search has more than 2^30 moves pending");
    GR_RESERVE(task, &task->scratch, solver->part_words, part_count * (words + 1));
    GR_RESERVE(task, &task->scratch, solver->tallies, part_count + 1);
    GR_RESERVE(task, &task->scratch, solver->options, count + 1);
    take_parts(solver, words);

    gr_fact values = 0;
    option *next = solver->options.items + solver->options.count;
    const tally *tallies = solver->tallies.items;
    tally before = *tallies;
    for (size_t i = 0; i < count; i++) {
        tally after = tallies[ends[i] / words];
        option sum = {.first_part = before.top,
                      .part_count = (after.top - before.top) / (uint32_t)(words + 1),
                      .nimber = (after.facts ^ before.facts) & ~GR_EXACT};
        before = after;
        if (sum.part_count > 1 && solver->rules->finite) cancel_twins(solver, &sum, words);
        bool is_kept = (sum.part_count > 0) | (sum.nimber >= GR_SMALL) | keep_all;
        values |= (gr_fact)!is_kept << sum.nimber % 32;
        *next = sum;
        next += is_kept;
    }
    solver->options.count = (size_t)(next - solver->options.items);
    return values;
}

/* A part that has been searched before is cheaper to search again, and each common value that it is
 * known not to have makes the others likelier. The share was fitted on tilings.
 *
 * Near the root there is no discount. The order there must not depend on cheap facts, which a store
 * leaves out, or a search that resumes would take another line than the one that it had begun. */
static inline float discount_for(const gr_normal *solver, gr_fact fact) {
    enum { STEADY_DEPTH = 6 };
    return solver->frames.count <= STEADY_DEPTH ? 1 : 1 + 0.2F * (float)gr_count(fact & 0xf);
}

/* Puts the heaviest part first. Full search has no use for the rules' weights, and takes the
 * greatest key for that. */
GR_SPECIALISED void weigh(gr_normal *solver, option *sum, bool in_full, size_t words) {
    const gr_rules *rules = solver->rules;
    for (size_t n = 0; n < sum->part_count; n++) {
        part *next = part_at(solver, nth_part(sum, n, words)),
             *first = part_at(solver, sum->first_part);
        next->weight = in_full || !rules->weight ? (float)(next->key[0] >> 1)
                                                 : rules->weight(solver->worker, next->key) /
                                                       discount_for(solver, next->fact);
        sum->weight += next->weight;
        if (in_full ? next->key[0] <= first->key[0] : next->weight <= first->weight) continue;
        part heavier = *next;
        *next = *first;
        *first = heavier;
        for (size_t i = 0; i < words; i++) {
            uint64_t word = next->key[i];
            next->key[i] = first->key[i];
            first->key[i] = word;
        }
    }
}

static inline int by_weight(const void *a, const void *b) {
    const option *x = a, *y = b;
    if (x->weight != y->weight) return x->weight < y->weight ? -1 : 1;
    return (x->first_part > y->first_part) - (x->first_part < y->first_part);
}

/* Ties keep the rules' order, so that a search is the same with every C library. */
static inline void sort_options(option *options, size_t count) {
    if (count > 100) {
        qsort(options, count, sizeof *options, by_weight);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        option next = options[i];
        size_t place = i;
        for (; place && options[place - 1].weight > next.weight; place--)
            options[place] = options[place - 1];
        options[place] = next;
    }
}

/* Full search takes small keys first. On heaps and lists of them that is nearly bottom-up, so the
 * stack stays short and most options are solved before they are met. This is Shell's sort. */
static inline void sort_by_key(gr_normal *solver, option *options, size_t count) {
    GR_RESERVE(solver->task, &solver->task->scratch, solver->by_key, count);
    keyed_option *keyed = solver->by_key.items;
    for (size_t i = 0; i < count; i++)
        keyed[i] = (keyed_option){part_at(solver, options[i].first_part)->key[0], options[i]};
    for (size_t gap = count; gap > 1;) {
        gap = gap > 8 ? gap / 3 | 1 : 1;
        gr_work(solver->task, 10 * count);
        for (size_t i = gap; i < count; i++) {
            keyed_option next = keyed[i];
            size_t place = i;
            for (; place >= gap && keyed[place - gap].key > next.key; place -= gap)
                keyed[place] = keyed[place - gap];
            keyed[place] = next;
        }
    }
    for (size_t i = 0; i < count; i++) options[i] = keyed[i].sum;
}

#pragma GCC visibility pop

#endif
