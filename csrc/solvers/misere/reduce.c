/* Gives nodes their simplest forms, and finds what can stand in for them.
 *
 * A stand-in's options hold only heaps and nodes that got their forms before it did, so play still
 * ends when nodes give way to stand-ins. */
#include <string.h>

#include "solvers/misere/nodes.h"

static gr_form form_of(gr_nodes *nodes, gr_part_id part) {
    return gr_is_heap(part) ? gr_heap_form(&nodes->forms, part / 2) : gr_node_of(nodes, part)->form;
}

/* The parts have their forms already. GR_NO_FORM if the allowance runs out. */
static gr_form form_of_sum(gr_nodes *nodes, gr_parts parts) {
    gr_form sum = 0;
    for (size_t i = 0; i < parts.count && sum != GR_NO_FORM; i++)
        sum = gr_add_forms(&nodes->forms, sum, form_of(nodes, parts.items[i]));
    return sum;
}

static bool find_stand_in(const gr_nodes *nodes, gr_form form, gr_stand_in *found) {
    gr_form_facts facts = gr_facts_of_form(&nodes->forms, form);
    *found = (gr_stand_in){0};
    if (facts.is_heap)
        found->part = gr_heap_part(facts.birthday);
    else if (form < nodes->memory->stand_ins.count)
        *found = nodes->memory->stand_ins.items[form];
    return facts.is_heap || found->part;
}

/* Gives a node just one of its options for each option of its form. Its old ones end at `old_end`.
 */
static void keep_simplest_options(gr_nodes *nodes, gr_part_id part, size_t old_end, gr_form form) {
    gr_atlas *atlas = nodes->atlas;
    size_t count;
    const gr_form *wanted = gr_form_options(&nodes->forms, form, &count);
    uint32_t at = gr_options_of(atlas, part).at;
    gr_atlas_reserve(nodes->task, atlas, 1 + old_end - at + 3 * count);
    uint32_t *options = atlas->options.items, *is_kept = nodes->sorted_forms.items;
    size_t end = atlas->options.count;
    memset(is_kept, 0, count * sizeof *is_kept);
    gr_atlas_state_of(atlas, part)->options = (uint32_t)end;
    options[end++] = (uint32_t)count;
    for (size_t i = 0; at < old_end; i++, at = gr_after_option(atlas, at)) {
        size_t place = gr_find_number(wanted, count, nodes->option_forms.items[i]);
        if (place == count || is_kept[place]++) continue;
        gr_stand_in equal;
        if (find_stand_in(nodes, wanted[place], &equal)) {
            if (equal.plus_one) options[end++] = GR_SEVERAL + 2;
            options[end++] = equal.part;
            if (equal.plus_one) options[end++] = gr_heap_part(1);
        } else {
            size_t length = gr_after_option(atlas, at) - at;
            memcpy(options + end, options + at, length * sizeof *options);
            end += length;
        }
    }
    atlas->options.count = end;
}

/* Makes a node the stand-in for its form, and for that plus a heap of 1 (since 1 + 1 = 0). */
static bool make_stand_in(gr_nodes *nodes, gr_part_id part, size_t options_end, gr_form form) {
    gr_node_memory *memory = nodes->memory;
    gr_form mate = gr_add_forms(&nodes->forms, form, gr_heap_form(&nodes->forms, 1));
    if (mate == GR_NO_FORM) return false;
    while (memory->stand_ins.count < memory->forms.facts.count)
        GR_PUSH(nodes->task, &nodes->cache->pool, memory->stand_ins, (gr_stand_in){0});
    /* Nothing may fail once the options have changed, so gr_find_value gets its memory now. */
    gr_nodes_marks(nodes, gr_options_of(nodes->atlas, part).count + 2);
    keep_simplest_options(nodes, part, options_end, form);
    gr_find_value(nodes, part); /* with its reversible moves gone, it may be tame */
    memory->stand_ins.items[form] = (gr_stand_in){part, false};
    memory->stand_ins.items[mate] = (gr_stand_in){part, true};
    return true;
}

bool gr_find_form(gr_nodes *nodes, gr_part_id part) {
    gr_task *task = nodes->task;
    gr_atlas_options rest = gr_options_of(nodes->atlas, part);
    size_t count = rest.count;
    GR_RESERVE(task, &task->scratch, nodes->option_forms, count);
    GR_RESERVE(task, &task->scratch, nodes->sorted_forms, count);
    for (size_t i = 0; i < count; i++) {
        gr_form form = form_of_sum(nodes, gr_take_option(nodes->atlas, &rest));
        if (form == GR_NO_FORM) return false;
        nodes->option_forms.items[i] = nodes->sorted_forms.items[i] = form;
    }
    gr_form form = gr_simplify(&nodes->forms, nodes->sorted_forms.items, count);
    gr_stand_in equal;
    if (find_stand_in(nodes, form, &equal))
        gr_node_of(nodes, part)->stand_in = equal;
    else if (!make_stand_in(nodes, part, rest.at, form))
        return false;
    gr_node_of(nodes, part)->form = form;
    gr_node_of(nodes, part)->knowledge = GR_KNOWS_FORM;
    return true;
}

gr_form gr_nodes_form(gr_nodes *nodes, gr_parts parts) {
    for (size_t i = 0; i < parts.count; i++) gr_nodes_learn(nodes, parts.items[i], GR_KNOWS_FORM);
    nodes->forms.allowance = INT64_MAX;
    return form_of_sum(nodes, parts);
}
