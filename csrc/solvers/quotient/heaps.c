/* The quotient of a heap game, one heap at a time, and the period of the heaps' elements. */
#include "solvers/quotient/quotient.h"

#include "base/bits.h"

static gr_heap_code *code_of(const gr_rules *rules) { return ((const gr_heap_rules *)rules)->code; }

/* The theorem for all-but games is about values that rise, and has no counterpart here. */
bool gr_may_prove_quotient_period(const gr_rules *rules) {
    return rules->options == gr_heap_options && gr_has_period_theorem(code_of(rules)) &&
           code_of(rules)->family != GR_ALL_BUT;
}

gr_element gr_heap_element(const gr_heap_quotient *solved, uint64_t heap) {
    gr_period found = solved->period;
    if (heap >= solved->heaps.count)
        heap = found.preperiod + (heap - found.preperiod) % found.period;
    return gr_element_of_sum(&solved->quotient.proved, solved->heaps.items[heap].sum);
}

/* The theorems of normal play show that two heaps have options of the same values. Here that gives
 * them options of the same elements, and so the same element. */
gr_period gr_quotient_period(gr_worker *game, size_t count) {
    if (!gr_may_prove_quotient_period(game->rules)) return (gr_period){0};
    gr_task *task = game->task;
    const gr_heap_quotient *solved = &gr_quotient_memory_of(game)->of_heaps;
    gr_element *elements = gr_alloc(task, &task->scratch, count, sizeof *elements);
    for (size_t heap = 0; heap < count; heap++) {
        gr_work(task, 10);
        elements[heap] = gr_heap_element(solved, heap);
    }
    gr_values values = {elements, count, 2};
    gr_period found = gr_prove_period(task, code_of(game->rules), &values, count);
    gr_free(&task->scratch, elements);
    return found;
}

/* At four counts for each doubling, which takes linear time in all. */
static bool is_time_to_try_period(size_t count) {
    return count < 8 || gr_lowest(count) + 2 >= gr_highest(count);
}

bool gr_solve_heaps(gr_effort *effort, gr_worker *game, uint64_t last) {
    gr_task *task = game->task;
    gr_pool *pool = &game->cache->pool;
    gr_heap_quotient *solved = &gr_quotient_memory_of(game)->of_heaps;
    gr_quotient_builder builder = gr_build_quotient(effort, pool, &solved->quotient, true);
    const gr_pretence *proved = &solved->quotient.proved;
    for (uint64_t heap = solved->heaps.count; heap <= last && !solved->period.period; heap++) {
        int64_t allowance = effort->allowance;
        task->done = heap ? heap - 1 : 0;
        builder.sum.count = 0;
        if (allowance <= solved->too_little) return false;
        if (!gr_quotient_add(&builder, game, &heap)) return solved->too_little = allowance, false;
        gr_solved_heap next = {gr_sum_of(&builder.walk, &builder.sum),
                               (uint32_t)proved->elements.count, (uint32_t)proved->monoid->order};
        GR_PUSH(task, pool, solved->heaps, next);
        solved->too_little = 0;
        if (is_time_to_try_period(heap + 1)) solved->period = gr_quotient_period(game, heap + 1);
    }
    return true;
}

static gr_element product_of(const gr_heap_quotient *solved, gr_element product,
                             gr_heap_list heaps) {
    for (size_t i = 0; i < heaps.count; i++)
        product = gr_multiply(solved->quotient.proved.monoid, product,
                              gr_heap_element(solved, heaps.items[i]));
    return product;
}

gr_element gr_product_of_heaps(gr_effort *effort, gr_worker *game, gr_heap_list heaps) {
    uint64_t largest = 0;
    for (size_t i = 0; i < heaps.count; i++)
        if (heaps.items[i] > largest) largest = heaps.items[i];
    gr_work(game->task, 20 * heaps.count);
    if (!gr_solve_heaps(effort, game, largest)) return GR_NO_ELEMENT;
    return product_of(&gr_quotient_memory_of(game)->of_heaps, 0, heaps);
}

typedef struct {
    gr_move_visitor visitor;
    gr_move_visitor *next;
    const gr_heap_quotient *solved;
    gr_element rest;
} filter;

static gr_move_verdict pass_on(gr_move_visitor *visitor, const uint64_t *parts, size_t count) {
    filter *self = (filter *)visitor;
    gr_element left = product_of(self->solved, self->rest, (gr_heap_list){parts, count});
    bool wins = self->solved->quotient.proved.monoid->is_losing[left];
    return wins ? self->next->visit(self->next, parts, count) : GR_MOVE_PASSED;
}

void gr_walk_misere_wins(gr_worker *game, uint64_t heap, gr_heap_list others,
                         gr_move_visitor *visitor) {
    gr_effort effort = {game->task, GR_NO_ALLOWANCE_LIMIT};
    gr_solve_heaps(&effort, game, heap);
    gr_element rest = gr_product_of_heaps(&effort, game, others);
    const gr_heap_quotient *solved = &gr_quotient_memory_of(game)->of_heaps;
    filter wins = {
        {pass_on, solved->period.period, solved->period.preperiod}, visitor, solved, rest};
    gr_walk_heap_moves(game->task, code_of(game->rules), heap, &wins.visitor);
}
