#include "solvers/misere/forms.h"

#include <stdlib.h>
#include <string.h>

static int ascending(const void *a, const void *b) {
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

/* Most lists are short or nearly in order, so insertion goes on for as long as it is cheap. */
void gr_sort_numbers(uint32_t *numbers, size_t count) {
    for (size_t i = 1, shifts = 0; i < count; i++) {
        uint32_t next = numbers[i];
        size_t place = i;
        for (; place && numbers[place - 1] > next; place--) numbers[place] = numbers[place - 1];
        numbers[place] = next;
        shifts += i - place;
        if (shifts <= 16 * count) continue;
        qsort(numbers, count, sizeof *numbers, ascending);
        return;
    }
}

size_t gr_find_number(const uint32_t *numbers, size_t count, uint32_t number) {
    const uint32_t *found = bsearch(&number, numbers, count, sizeof number, ascending);
    return found ? (size_t)(found - numbers) : count;
}

static gr_form_facts facts_from(const gr_forms *forms, const gr_form *options, size_t count) {
    gr_form_facts facts = {.is_heap = true, .next_wins = !count};
    for (size_t i = 0; i < count; i++) {
        gr_form_facts option = gr_facts_of_form(forms, options[i]);
        if (option.birthday >= facts.birthday) facts.birthday = option.birthday + 1;
        facts.is_heap &= option.is_heap && option.birthday == i;
        facts.next_wins |= !option.next_wins;
    }
    return facts;
}

static gr_form intern_form(gr_forms *forms, const gr_form *options, size_t count) {
    gr_form_memory *memory = forms->memory;
    GR_RESERVE(forms->task, forms->pool, memory->facts, 1);
    gr_form form =
        gr_intern(forms->task, forms->pool, &memory->options, options, count * sizeof *options);
    if (form == memory->facts.count)
        memory->facts.items[memory->facts.count++] = facts_from(forms, options, count);
    return form;
}

gr_form gr_heap_form(gr_forms *forms, size_t size) {
    gr_numbers *heaps = &forms->memory->heaps;
    while (heaps->count <= size) {
        gr_work(forms->task, 5 * heaps->count);
        gr_form heap = intern_form(forms, heaps->items, heaps->count);
        GR_PUSH(forms->task, forms->pool, *heaps, heap);
    }
    return heaps->items[size];
}

/* A game equals `simpler` if it has all the options of `simpler`, and each of its others can be
 * reversed by a move to `simpler`. Those others are newer forms, so they end the list. The proviso:
 * a game equals the one with no moves only if the next player wins it too. */
static bool reverts_to(const gr_forms *forms, const gr_form *options, size_t count,
                       gr_form simpler) {
    size_t kept, length;
    const gr_form *shared = gr_form_options(forms, simpler, &kept);
    if (kept >= count || options[kept] <= simpler) return false;
    if (memcmp(shared, options, kept * sizeof *options) != 0) return false;
    for (size_t i = kept; i < count; i++) {
        const gr_form *answers = gr_form_options(forms, options[i], &length);
        if (gr_find_number(answers, length, simpler) == length) return false;
    }
    return kept || facts_from(forms, options, count).next_wins;
}

gr_form gr_simplify(gr_forms *forms, gr_form *options, size_t count) {
    if (!count) return 0;
    gr_work(forms->task, 100 + 30 * count);
    gr_sort_numbers(options, count);
    size_t distinct = 1, length;
    for (size_t i = 1; i < count; i++)
        if (options[i] != options[distinct - 1]) options[distinct++] = options[i];
    const gr_form *candidates = gr_form_options(forms, options[distinct - 1], &length);
    for (size_t i = 0; i < length; i++)
        if (reverts_to(forms, options, distinct, candidates[i])) return candidates[i];
    return intern_form(forms, options, distinct);
}

static uint64_t pair_key(gr_form a, gr_form b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

/* Adds the sum to `found` if it is known, and else to `pending`. */
static void ask_sum(gr_forms *forms, gr_form left, gr_form right) {
    gr_task *task = forms->task;
    uint64_t key = pair_key(left, right);
    gr_form sum = left && right ? gr_map_get(&forms->memory->sums, &key, 1) - 1 : left + right;
    gr_work(task, 30);
    forms->allowance--;
    if (sum != GR_NO_FORM)
        GR_PUSH(task, &task->scratch, forms->found, sum);
    else
        GR_PUSH(task, &task->scratch, forms->pending,
                ((gr_form_addition){left, right, forms->found.count}));
}

gr_form gr_add_forms(gr_forms *forms, gr_form left, gr_form right) {
    forms->pending.count = forms->found.count = 0;
    ask_sum(forms, left, right);
    while (forms->pending.count) {
        if (forms->allowance < 0) return GR_NO_FORM;
        gr_form_addition top = forms->pending.items[forms->pending.count - 1];
        size_t done = forms->found.count - top.first_option, left_count, right_count;
        const gr_form *lefts = gr_form_options(forms, top.left, &left_count);
        const gr_form *rights = gr_form_options(forms, top.right, &right_count);
        if (done < left_count) {
            ask_sum(forms, lefts[done], top.right);
        } else if (done < left_count + right_count) {
            ask_sum(forms, top.left, rights[done - left_count]);
        } else {
            gr_form sum = gr_simplify(forms, forms->found.items + top.first_option, done);
            uint64_t key = pair_key(top.left, top.right);
            gr_map_put(forms->task, forms->pool, &forms->memory->sums, &key, 1, sum + 1, 0);
            forms->found.count = top.first_option;
            forms->found.items[forms->found.count++] = sum;
            forms->pending.count--;
        }
    }
    return forms->found.items[0];
}
