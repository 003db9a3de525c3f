/* Options are kept for speed alone, and where states have many they would fill memory. So now and
 * then all are dropped, but for those that cannot be had again from the rules. */
#include <string.h>

#include "solvers/misere/walk.h"

/* In numbers of the atlas's `options`. */
enum { ALWAYS_KEPT = 1 << 22, KEPT_FOR_A_NODE = 64 };

static bool is_due(const gr_nodes *nodes) {
    const gr_node_memory *memory = nodes->memory;
    size_t count = nodes->atlas->options.count;
    if (count < 2 * memory->options_kept + memory->nodes.count) return false; /* not worth a pass */
    return count > ALWAYS_KEPT + KEPT_FOR_A_NODE * memory->nodes.count ||
           count > nodes->cache->pool.budget->limit / 4 / sizeof *nodes->atlas->options.items;
}

/* Moves the `length` numbers at `*place` to the end of `kept`, or without items only counts them.
 */
static void keep(const gr_atlas *atlas, gr_numbers *kept, uint32_t *place, size_t length) {
    if (kept->items) {
        memcpy(kept->items + kept->count, atlas->options.items + *place, length * sizeof *place);
        *place = (uint32_t)kept->count;
    }
    kept->count += length;
}

/* The simplest options of stand-ins, and the moves on the stack. */
static void keep_needed(gr_walk *walk, gr_numbers *kept) {
    const gr_nodes *nodes = &walk->nodes;
    const gr_atlas *atlas = nodes->atlas;
    kept->count = 1;
    for (size_t i = 0; i < nodes->memory->nodes.count; i++) {
        gr_part_id part = gr_state_part(i);
        const gr_node *node = gr_node_of(nodes, part);
        uint32_t *place = &gr_atlas_state_of(atlas, part)->options;
        if (node->knowledge == GR_KNOWS_FORM && node->stand_in.part == part) {
            gr_atlas_options rest = gr_options_of(atlas, part);
            while (rest.count) gr_take_option(atlas, &rest);
            keep(atlas, kept, place, rest.at - *place);
        } else if (kept->items) {
            *place = 0;
        }
    }
    for (size_t i = 0; i < walk->moves.count; i++) {
        gr_sum_move *move = &walk->moves.items[i];
        if (!gr_is_heap(move->from))
            keep(atlas, kept, &move->into, gr_after_option(atlas, move->into) - move->into);
    }
}

void gr_walk_shed_options(gr_walk *walk) {
    gr_nodes *nodes = &walk->nodes;
    gr_node_memory *memory = nodes->memory;
    if (!is_due(nodes)) return;
    gr_numbers kept = {0};
    keep_needed(walk, &kept);
    memory->options_kept = kept.count;
    if (kept.count > nodes->atlas->options.count / 2) return;
    kept.items = gr_alloc(nodes->task, &nodes->cache->pool, kept.count, sizeof *kept.items);
    kept.capacity = kept.count;
    keep_needed(walk, &kept);
    gr_free(&nodes->cache->pool, nodes->atlas->options.items);
    nodes->atlas->options = kept;
}
