#include "rules/graphs/kayles.h"

#include "rules/boards/board.h"
#include "rules/graphs/name.h"

typedef uint32_t vertex_set;

typedef struct {
    size_t order;
    uint64_t around[GR_KAYLES_VERTICES];
} small_graph;

static vertex_set all_of(const small_graph *graph) {
    return (vertex_set)(((uint64_t)1 << graph->order) - 1);
}

static void unpack(const uint64_t *key, size_t words, small_graph *out) {
    size_t length = gr_length(key, words), place = 0;
    for (out->order = 0; place + out->order < length; place += out->order++) {
        size_t high = out->order;
        uint64_t bits = key[place / 64] >> place % 64;
        if (place % 64 + high > 64) bits |= key[place / 64 + 1] << (64 - place % 64);
        out->around[high] = (vertex_set)bits & ((1U << high) - 1);
        for (vertex_set rest = out->around[high]; rest; rest &= rest - 1)
            out->around[gr_lowest(rest)] |= 1U << high;
    }
}

void gr_kayles_key(const gr_matrix *graph, uint64_t *key, size_t words) {
    size_t place = 0;
    gr_empty(key, words);
    for (size_t high = 0; high < graph->order; place += high++)
        gr_put_bits(key, place, *gr_row(graph, high) & ((1U << high) - 1));
    gr_put_bits(key, place, graph->order > 0);
}

void gr_kayles_graph(gr_task *task, const uint64_t *key, size_t words, gr_matrix *out) {
    small_graph graph;
    unpack(key, words, &graph);
    gr_edgeless(task, out, graph.order);
    for (size_t vertex = 0; vertex < graph.order; vertex++)
        *gr_row(out, vertex) = graph.around[vertex];
}

/* Most isomorphic parts get the same key. A miss only costs a search. */
static void add_part(gr_worker *worker, const small_graph *graph, vertex_set part,
                     gr_options *out) {
    uint8_t order[GR_KAYLES_VERTICES], numbers[GR_KAYLES_VERTICES];
    uint64_t key[GR_KAYLES_WORDS] = {0};
    size_t count = gr_arrange(graph->around, part, order), place = 0;
    vertex_set placed = 0;
    for (size_t high = 0; high < count; place += high++) {
        uint64_t bits = 0;
        for (vertex_set near = graph->around[order[high]] & placed; near; near &= near - 1)
            bits |= 1U << numbers[gr_lowest(near)];
        gr_put_bits(key, place, bits);
        numbers[order[high]] = (uint8_t)high;
        placed |= 1U << order[high];
    }
    gr_put_bits(key, place, 1);
    gr_add_part(worker->task, out, key, worker->rules->key_words);
    gr_work(worker->task, 30 * count);
}

/* Adds the components of the vertices that are left. A lone vertex has no move in Arc Kayles. */
static void add_components(gr_worker *worker, const small_graph *graph, vertex_set left,
                           gr_options *out) {
    bool takes_edges = ((const gr_kayles *)worker->rules)->takes_edges;
    while (left) {
        vertex_set part = 0;
        for (vertex_set edge = left & -left; edge; edge &= ~part) {
            part |= edge & -edge;
            edge |= graph->around[gr_lowest(edge)] & left;
        }
        left ^= part;
        if (!takes_edges || (part & (part - 1))) add_part(worker, graph, part, out);
    }
}

static void add_parts(gr_worker *worker, const uint64_t *key, gr_options *out) {
    small_graph graph;
    unpack(key, worker->rules->key_words, &graph);
    add_components(worker, &graph, all_of(&graph), out);
}

static void add_options(gr_worker *worker, const uint64_t *key, gr_options *out) {
    bool takes_edges = ((const gr_kayles *)worker->rules)->takes_edges;
    small_graph graph;
    unpack(key, worker->rules->key_words, &graph);
    for (size_t vertex = 0; vertex < graph.order; vertex++) {
        if (out->ends.count > 2 && gr_offer_options(out)) return;
        vertex_set others = all_of(&graph) ^ 1U << vertex, around = graph.around[vertex];
        if (!takes_edges) {
            add_components(worker, &graph, others & ~around, out);
            gr_end_option(worker->task, out);
            continue;
        }
        for (vertex_set ends = around >> vertex << vertex; ends; ends &= ends - 1) {
            add_components(worker, &graph, others ^ (ends & -ends), out);
            gr_end_option(worker->task, out);
        }
    }
}

static float weight_of(gr_worker *worker, const uint64_t *key) {
    size_t words = worker->rules->key_words;
    /* The number of moves, or for Node Kayles about the square of that. */
    if (((const gr_kayles *)worker->rules)->takes_edges)
        return gr_steep((float)gr_size(key, words));
    float pairs = (float)gr_length(key, words);
    return pairs * pairs;
}

void gr_kayles_init(gr_kayles *kayles, size_t key_words, bool takes_edges) {
    kayles->takes_edges = takes_edges;
    kayles->rules = (gr_rules){.key_words = key_words,
                               .options = add_options,
                               .parts = add_parts,
                               .weight = weight_of,
                               .finite = true,
                               .prefers_pruning = true};
}
