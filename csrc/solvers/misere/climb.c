/* Learns values or forms for all that follows a node, from the ends of play up, as far as an
 * allowance goes. */
#include "solvers/misere/nodes.h"

static void push_goal(gr_nodes *nodes, gr_part_id part) {
    gr_task *task = nodes->task;
    gr_nodes_extend_line(nodes, part);
    gr_nodes_expand(nodes, part);
    GR_PUSH(task, &task->scratch, nodes->goals, gr_options_of(nodes->atlas, part));
}

/* The next part of the goal's options of which less is known than is wanted, or 0. */
static gr_part_id next_below(gr_nodes *nodes, gr_atlas_options *goal, gr_knowledge wanted) {
    for (; goal->count; gr_take_option(nodes->atlas, goal)) {
        nodes->forms.allowance--;
        gr_work(nodes->task, 10);
        gr_parts parts = gr_parts_at(nodes->atlas, goal->at);
        for (size_t n = 0; n < parts.count; n++)
            if (gr_knowledge_of(nodes, parts.items[n]) < wanted) return parts.items[n];
    }
    return 0;
}

bool gr_nodes_try_to_learn(gr_nodes *nodes, gr_part_id part, gr_knowledge wanted, int64_t states,
                           int64_t steps) {
    if (gr_knowledge_of(nodes, part) >= wanted) return true;
    nodes->forms.allowance = steps;
    nodes->goals.count = nodes->line.count = 0;
    push_goal(nodes, part);
    while (nodes->goals.count) {
        gr_atlas_options *top = &nodes->goals.items[nodes->goals.count - 1];
        gr_part_id next = next_below(nodes, top, wanted);
        if (!next) {
            gr_part_id last = nodes->line.items[--nodes->line.count];
            if (gr_node_of(nodes, last)->knowledge < GR_KNOWS_VALUE) gr_find_value(nodes, last);
            if (wanted == GR_KNOWS_FORM && !gr_find_form(nodes, last)) return false;
            nodes->goals.count--;
            continue;
        }
        states -= !gr_atlas_state_of(nodes->atlas, next)->options;
        if (states < 0 || nodes->forms.allowance < 0) return false;
        if (nodes->goals.count > nodes->task->max_depth) return false;
        push_goal(nodes, next);
    }
    return true;
}

void gr_nodes_learn(gr_nodes *nodes, gr_part_id part, gr_knowledge wanted) {
    if (!gr_nodes_try_to_learn(nodes, part, wanted, INT64_MAX, INT64_MAX))
        gr_check_depth(nodes->task, nodes->goals.count); /* nothing else can have stopped it */
}
