/* The vertices are numbered by a breadth-first walk, which breaks its ties by colours that depend
 * only on the structure. From its lowest bit, a name holds:
 *
 *   - in two bits, the parameter of a Rice code;
 *   - for each vertex, a 0 for each vertex that the walk finds from it, and then a 1;
 *   - the other edges. Each joins a vertex to one that was waiting in the queue at its turn. All
 *     such pairs are counted in order, and the gaps between the edges are written in that code. */
#include "rules/graphs/name.h"

enum { PARAMETER_BITS = 2, MOST_EDGES = 512, COLOURING_ROUNDS = 3 };

typedef struct {
    uint8_t vertices[64], ends[MOST_EDGES + 64][2];
    size_t order, size;
    uint32_t colours[64];
} coloured_graph;

/* Returns false if there are more than `most` edges. */
static bool list_edges(const uint64_t *around, uint64_t vertices, size_t most,
                       coloured_graph *graph) {
    size_t order = 0, size = 0;
    for (uint64_t later = vertices; later && size <= most;) {
        unsigned vertex = gr_lowest(later);
        later &= later - 1;
        graph->vertices[order++] = (uint8_t)vertex;
        for (uint64_t near = around[vertex] & later; near; near &= near - 1, size++)
            graph->ends[size][0] = (uint8_t)vertex, graph->ends[size][1] = (uint8_t)gr_lowest(near);
    }
    graph->order = order, graph->size = size;
    return size <= most;
}

/* Each round colours a vertex by the colours around it. Returns a vertex of the least colour. */
static unsigned colour(coloured_graph *graph) {
    uint32_t sums[64] = {0}, *colours = graph->colours;
    for (size_t i = 0; i < graph->size; i++) sums[graph->ends[i][0]]++, sums[graph->ends[i][1]]++;
    for (int round = 0;; round++) {
        for (size_t i = 0; i < graph->order; i++) {
            uint32_t mixed = sums[graph->vertices[i]] * 0x9e3779b9U;
            colours[graph->vertices[i]] = (mixed ^ mixed >> 15) * 0x85ebca6bU;
        }
        if (round == COLOURING_ROUNDS) break;
        for (size_t i = 0; i < graph->size; i++) {
            unsigned a = graph->ends[i][0], b = graph->ends[i][1];
            sums[a] += colours[b], sums[b] += colours[a];
        }
    }
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < graph->order; i++) {
        uint64_t ranked = (uint64_t)colours[graph->vertices[i]] << 6 | graph->vertices[i];
        least = ranked < least ? ranked : least;
    }
    return least % 64;
}

size_t gr_arrange(const uint64_t *around, uint64_t vertices, uint8_t *order) {
    if (!(vertices & (vertices - 1))) return *order = (uint8_t)gr_lowest(vertices), 1;
    coloured_graph graph;
    list_edges(around, vertices, MOST_EDGES, &graph);
    colour(&graph);
    for (size_t i = 0; i < graph.order; i++) {
        size_t place = i, vertex = graph.vertices[i];
        for (; place && graph.colours[order[place - 1]] > graph.colours[vertex]; place--)
            order[place] = order[place - 1];
        order[place] = (uint8_t)vertex;
    }
    return graph.order;
}

bool gr_name_graph(const uint64_t *around, uint64_t vertices, uint64_t *name, size_t words) {
    size_t order = gr_count(vertices), room = 64 * words - 1;
    size_t tree_end = PARAMETER_BITS, end = PARAMETER_BITS + 2 * order - 1;
    if (end > room) return false;
    size_t most_edges = order - 1 + (room - end);
    coloured_graph graph;
    if (!list_edges(around, vertices, most_edges < MOST_EDGES ? most_edges : MOST_EDGES, &graph))
        return false;
    size_t cycles = graph.size + 1 - order;
    unsigned low_bits = (cycles < order) + (2 * cycles < order) + (4 * cycles < order);
    if (end + cycles * (low_bits + 1) > room) return false;

    uint8_t queue[64] = {(uint8_t)colour(&graph)}, numbers[64];
    uint64_t unseen = vertices ^ (uint64_t)1 << queue[0], waiting = 0;
    gr_empty(name, words);
    name[0] = low_bits;
    for (size_t turn = 0, found = 1, pairs = 0, pairs_written = 0; turn < order; turn++) {
        uint64_t near = around[queue[turn]], joined = 0;
        waiting &= ~((uint64_t)1 << queue[turn]);
        for (uint64_t rest = near & waiting; rest; rest &= rest - 1)
            joined |= (uint64_t)1 << (numbers[gr_lowest(rest)] - turn - 1);
        for (; joined; joined &= joined - 1) {
            size_t gap = pairs + gr_lowest(joined) - pairs_written;
            pairs_written += gap + 1;
            end += (gap >> low_bits) + 1 + low_bits;
            if (end > room) return false;
            gr_put_bits(name, end - 1 - low_bits, (gap & ((1U << low_bits) - 1)) << 1 | 1);
        }
        pairs += found - turn - 1;

        size_t first = found;
        for (uint64_t rest = near & unseen; rest; rest &= rest - 1) {
            size_t place = found++, vertex = gr_lowest(rest);
            for (; place > first && graph.colours[queue[place - 1]] > graph.colours[vertex];
                 place--)
                queue[place] = queue[place - 1], numbers[queue[place]] = (uint8_t)place;
            queue[place] = (uint8_t)vertex, numbers[vertex] = (uint8_t)place;
        }
        waiting |= near & unseen, unseen &= ~near;
        tree_end += found - first;
        gr_add(name, tree_end++);
    }
    gr_add(name, room);
    return true;
}
