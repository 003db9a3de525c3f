/* Normal-play values, and which nodes are tame. */
#include "solvers/misere/nodes.h"

gr_valuation gr_valuation_of(const gr_nodes *nodes, gr_parts parts) {
    gr_valuation sum = {0, GR_FICKLE};
    for (size_t i = 0; i < parts.count; i++) {
        gr_stand_in equal = {parts.items[i], false};
        if (!gr_is_heap(equal.part)) equal = gr_node_of(nodes, equal.part)->stand_in;
        gr_valuation own = {equal.part / 2, equal.part / 2 > 1 ? GR_FIRM : GR_FICKLE};
        if (!gr_is_heap(equal.part)) {
            const gr_node *node = gr_node_of(nodes, equal.part);
            own = (gr_valuation){node->value, (gr_tameness)node->tameness};
        }
        sum.value ^= own.value ^ equal.plus_one;
        if (own.tameness < sum.tameness) sum.tameness = own.tameness;
    }
    return sum;
}

void gr_find_value(gr_nodes *nodes, gr_part_id part) {
    enum { NORMAL = 1, MISERE = 2 };
    gr_node *node = gr_node_of(nodes, part);
    gr_atlas_options rest = gr_options_of(nodes->atlas, part);
    uint32_t count = rest.count, normal = 0, misere = !count;
    uint32_t *seen = gr_nodes_marks(nodes, count + 2);
    bool is_tame = true;
    while (rest.count) {
        gr_valuation option = gr_valuation_of(nodes, gr_take_option(nodes->atlas, &rest));
        is_tame &= gr_is_tame(option);
        if (option.value < count) seen[option.value] |= NORMAL;
        if (gr_tame_value(option) < count) seen[gr_tame_value(option)] |= MISERE;
    }
    while (seen[normal] & NORMAL) normal++;
    while (seen[misere] & MISERE) misere++;
    node->value = normal;
    node->tameness = GR_WILD;
    if (is_tame && normal == misere) node->tameness = GR_FIRM;
    if (is_tame && normal + misere == 1) node->tameness = GR_FICKLE;
    node->knowledge = GR_KNOWS_VALUE;
}
