/* Conway's simplest misère forms, each stored once. Two games are interchangeable in every misère
 * sum exactly when they have the same simplest form (On Numbers and Games, chapter 12). */
#ifndef GRUNDY_MISERE_FORMS_H
#define GRUNDY_MISERE_FORMS_H

#include "solvers/atlas.h"
#include "state/interner.h"

#pragma GCC visibility push(hidden)

/* Forms are numbered from 0, the game with no moves. A form's options have lower numbers. */
typedef uint32_t gr_form;
#define GR_NO_FORM UINT32_MAX

typedef struct {
    uint32_t birthday; /* which is the size, for a Nim heap */
    bool is_heap, next_wins;
} gr_form_facts;

typedef struct {
    gr_form left, right;
    size_t first_option; /* in `found` */
} gr_form_addition;

/* Empty when zeroed. */
typedef struct {
    gr_interner options; /* of each form, in increasing order */
    GR_VECTOR(gr_form_facts) facts;
    gr_numbers heaps; /* the form of each Nim heap */
    gr_map sums;      /* for two forms, their sum plus one */
} gr_form_memory;

/* That memory, as one task uses it. */
typedef struct {
    gr_task *task;
    gr_pool *pool;
    gr_form_memory *memory;
    int64_t allowance; /* steps left before gr_add_forms gives up */
    GR_VECTOR(gr_form_addition) pending;
    gr_numbers found;
} gr_forms;

/* Valid until a form is added. */
static inline const gr_form *gr_form_options(const gr_forms *forms, gr_form form, size_t *count) {
    const gr_form *options = gr_interned(&forms->memory->options, form, count);
    *count /= sizeof *options;
    return options;
}

static inline gr_form_facts gr_facts_of_form(const gr_forms *forms, gr_form form) {
    return forms->memory->facts.items[form];
}

void gr_sort_numbers(uint32_t *numbers, size_t count);

/* The place of `number` in an increasing list, or `count` if it is not there. */
size_t gr_find_number(const uint32_t *numbers, size_t count, uint32_t number);

/* The first call, of any size, prepares for the other functions. */
gr_form gr_heap_form(gr_forms *forms, size_t size);

/* The simplest form of the game with these options, which it overwrites. */
gr_form gr_simplify(gr_forms *forms, gr_form *options, size_t count);

/* The simplest form of a sum, or GR_NO_FORM if the allowance runs out. */
gr_form gr_add_forms(gr_forms *forms, gr_form left, gr_form right);

/* Describes a form that is no Nim heap, in numbers that depend on the game alone and not on the
 * cache. For each of its positions that is no heap, simplest first, they are the count of its
 * options and the options in increasing order: 2n for a heap of n, 2k + 1 for position k from 0. */
gr_numbers gr_export_form(gr_forms *forms, gr_form form);

#pragma GCC visibility pop
#endif
