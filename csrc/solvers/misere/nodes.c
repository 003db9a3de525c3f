#include "solvers/misere/nodes.h"

#include <math.h>

#include "solvers/cycle.h"

/* Gives a node to each state that is new in the atlas, or that a task which failed left there. */
static void add_nodes(gr_nodes *nodes) {
    gr_node_memory *memory = nodes->memory;
    for (size_t number = memory->nodes.count; number < nodes->atlas->states.count; number++)
        GR_PUSH(nodes->task, &nodes->cache->pool, memory->nodes,
                ((gr_node){.stand_in.part = gr_state_part(number), .weight = NAN}));
}

gr_part_id gr_nodes_part(gr_nodes *nodes, uint32_t game, const uint64_t *key) {
    gr_part_id part = gr_atlas_part(nodes->atlas, game, key);
    add_nodes(nodes);
    return part;
}

uint32_t *gr_nodes_marks(gr_nodes *nodes, size_t count) {
    GR_RESERVE(nodes->task, &nodes->task->scratch, nodes->marks, count);
    for (size_t i = 0; i < count; i++) nodes->marks.items[i] = 0;
    return nodes->marks.items;
}

static const uint64_t *key_on_line(const void *search, size_t place) {
    const gr_nodes *nodes = search;
    return gr_atlas_key(nodes->atlas, nodes->line.items[place]);
}

void gr_nodes_extend_line(gr_nodes *nodes, gr_part_id part) {
    gr_node *node = gr_node_of(nodes, part);
    gr_line line = {gr_atlas_worker(nodes->atlas, part), nodes->line.count, key_on_line, nodes};
    gr_check_for_cycle(line, gr_atlas_key(nodes->atlas, part), node->place);
    node->place = (uint32_t)line.length;
    GR_PUSH(nodes->task, &nodes->task->scratch, nodes->line, part);
}

static _Noreturn void fail_on_move_to_itself(gr_nodes *nodes, gr_part_id part) {
    gr_atlas_state_of(nodes->atlas, part)->options = 0; /* so that the next task fails too */
    nodes->line.count = 0;
    gr_nodes_extend_line(nodes, part);
    gr_fail_cycle((gr_line){gr_atlas_worker(nodes->atlas, part), 1, key_on_line, nodes}, 0);
}

void gr_nodes_expand(gr_nodes *nodes, gr_part_id part) {
    gr_atlas *atlas = nodes->atlas;
    if (gr_atlas_state_of(atlas, part)->options) return;
    gr_atlas_expand(atlas, part, &nodes->found);
    /* A move that changes nothing is the commonest cycle, and a cut-off might hide it. */
    for (size_t at = gr_options_of(atlas, part).at; at < atlas->options.count; at++)
        if (atlas->options.items[at] == part) fail_on_move_to_itself(nodes, part);
    add_nodes(nodes);
}

float gr_nodes_weight(gr_nodes *nodes, gr_part_id part) {
    gr_node *node = gr_node_of(nodes, part);
    if (isnan(node->weight)) {
        gr_worker *worker = gr_atlas_worker(nodes->atlas, part);
        const uint64_t *key = gr_atlas_key(nodes->atlas, part);
        node->weight = worker->rules->weight ? worker->rules->weight(worker, key) : (float)*key;
    }
    return node->weight;
}
