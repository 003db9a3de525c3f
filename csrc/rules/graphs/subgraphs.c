#include "rules/graphs/subgraphs.h"

#include "rules/boards/board.h"
#include "rules/graphs/name.h"

enum { MOST_SYMMETRIES = 1000000 };

static inline const gr_subgraphs *game_of(const gr_worker *worker) {
    return (const gr_subgraphs *)worker->rules;
}

/* Here and below, `words` is that of a row, passed apart so that it can be a constant. */
#define BY_WORDS(function, worker, ...)                                                            \
    (game_of(worker)->graph.words == 1   ? function(worker, __VA_ARGS__, 1)                        \
     : game_of(worker)->graph.words == 2 ? function(worker, __VA_ARGS__, 2)                        \
     : game_of(worker)->graph.words == 3 ? function(worker, __VA_ARGS__, 3)                        \
                                         : function(worker, __VA_ARGS__, GR_SYMMETRY_WORDS))

GR_SPECIALISED bool is_empty(const uint64_t *set, size_t words) {
    uint64_t any = 0;
    for (size_t i = 0; i < words; i++) any |= set[i];
    return !any;
}

/* Moves the component of the least vertex of `left` into `part`. */
GR_SPECIALISED void take_component(const uint64_t *rows, uint64_t *left, uint64_t *part,
                                   size_t words) {
    uint64_t frontier[GR_SYMMETRY_WORDS], next[GR_SYMMETRY_WORDS];
    size_t first = gr_first(left);
    for (size_t i = 0; i < words; i++) {
        part[i] = left[i];
        frontier[i] = left[i] & rows[first * words + i];
        left[i] &= ~frontier[i] & ~((uint64_t)(first / 64 == i) << first % 64);
    }
    while (!is_empty(frontier, words) && !is_empty(left, words)) {
        gr_empty(next, words);
        for (size_t i = 0; i < words; i++)
            for (uint64_t rest = frontier[i]; rest; rest &= rest - 1)
                for (size_t j = 0; j < words; j++)
                    next[j] |= rows[(64 * i + gr_lowest(rest)) * words + j];
        for (size_t i = 0; i < words; i++) left[i] ^= frontier[i] = next[i] & left[i];
    }
    for (size_t i = 0; i < words; i++) part[i] ^= left[i];
}

/* In Arc Kayles a vertex is spare if each of its neighbours has another that is a dead end: a move
 * that takes it leaves the same game as the move that takes the dead end. */
GR_SPECIALISED void drop_spare_vertices(const uint64_t *rows, uint64_t *left, size_t words) {
    uint64_t hubs[GR_SYMMETRY_WORDS], needed[GR_SYMMETRY_WORDS];
    uint64_t once[GR_SYMMETRY_WORDS], twice[GR_SYMMETRY_WORDS];
    for (size_t i = 0; i < words; i++) hubs[i] = needed[i] = once[i] = twice[i] = 0;
    for (size_t i = 0; i < words; i++)
        for (uint64_t rest = left[i]; rest; rest &= rest - 1)
            for (size_t j = 0; j < words; j++) {
                uint64_t near = rows[(64 * i + gr_lowest(rest)) * words + j];
                twice[j] |= once[j] & near, once[j] |= near;
            }
    for (size_t i = 0; i < words; i++)
        for (uint64_t ends = left[i] & once[i] & ~twice[i]; ends; ends &= ends - 1)
            for (size_t j = 0; j < words; j++) {
                uint64_t hub = rows[(64 * i + gr_lowest(ends)) * words + j] & left[j] & ~hubs[j];
                hubs[j] |= hub, needed[i] |= hub ? ends & -ends : 0;
            }
    for (size_t i = 0; i < words; i++)
        for (uint64_t rest = left[i] & ~hubs[i]; rest; rest &= rest - 1)
            for (size_t j = 0; j < words; j++)
                needed[j] |= rows[(64 * i + gr_lowest(rest)) * words + j];
    for (size_t i = 0; i < words; i++) left[i] &= needed[i] | hubs[i];
}

/* Adds the components of `left`, which it empties. */
GR_SPECIALISED void add_components(gr_worker *worker, uint64_t *left, gr_options *out,
                                   size_t words) {
    const gr_subgraphs *game = game_of(worker);
    size_t key_words = game->rules.key_words;
    if (game->takes_edges) drop_spare_vertices(game->graph.rows.items, left, words);
    while (!is_empty(left, words)) {
        uint64_t part[GR_SYMMETRY_WORDS];
        take_component(game->graph.rows.items, left, part, words);
        size_t size = gr_size(part, words);
        gr_work(worker->task, 3 * size * words);
        if (size % 2 == 0 && gr_reversal_mirrors(&game->graph, part)) continue;
        if (size <= 2 && !game->takes_edges) /* the same game as vertex 0 alone */
            gr_empty(part, words), part[0] = 1;
        gr_lower_part(&game->symmetries, part, words);
        GR_RESERVE(worker->task, &worker->task->scratch, out->words, key_words);
        uint64_t *key = out->words.items + out->words.count;
        key[key_words - 1] = 0; /* a key has at most one word more than a row */
        gr_copy_key(key, part, words);
        out->words.count += key_words;
    }
}

static void add_parts(gr_worker *worker, const uint64_t *state, gr_options *out) {
    size_t words = game_of(worker)->graph.words;
    uint64_t left[GR_SYMMETRY_WORDS] = {0};
    gr_copy_key(left, state, words);
    add_components(worker, left, out, words);
}

GR_SPECIALISED size_t degree_in(const uint64_t *part, const uint64_t *near, size_t words) {
    size_t degree = 0;
    for (size_t i = 0; i < words; i++) degree += gr_count(part[i] & near[i]);
    return degree;
}

/* In Arc Kayles, these are the moves whose lesser end is `vertex`. */
GR_SPECIALISED void add_moves_at(gr_worker *worker, const uint64_t *part, size_t vertex,
                                 gr_options *out, size_t words) {
    const gr_subgraphs *game = game_of(worker);
    const uint64_t *near = game->graph.rows.items + vertex * words;
    uint64_t left[GR_SYMMETRY_WORDS], bit = (uint64_t)1 << vertex % 64;
    if (!game->takes_edges) {
        for (size_t i = 0; i < words; i++)
            left[i] = part[i] & ~near[i] & ~(i == vertex / 64 ? bit : 0);
        add_components(worker, left, out, words);
        gr_end_option(worker->task, out);
        return;
    }
    for (size_t i = vertex / 64; i < words; i++)
        for (uint64_t ends = near[i] & part[i] & (i == vertex / 64 ? -bit : UINT64_MAX); ends;
             ends &= ends - 1) {
            gr_copy_key(left, part, words);
            left[vertex / 64] ^= bit, left[i] ^= ends & -ends;
            add_components(worker, left, out, words);
            gr_end_option(worker->task, out);
        }
}

/* Moves at vertices of high degree leave the least, whose value is likeliest to be known, so they
 * come first. */
GR_SPECIALISED void add_options_of(gr_worker *worker, const uint64_t *part, gr_options *out,
                                   size_t words) {
    const gr_matrix *graph = &game_of(worker)->graph;
    const gr_symmetries *symmetries = &game_of(worker)->symmetries;
    uint64_t leaders[GR_SYMMETRY_WORDS];
    uint16_t vertices[GR_SYMMETRY_VERTICES], ranks[GR_SYMMETRY_VERTICES];
    gr_find_leaders(graph, symmetries, part, leaders);
    size_t count = gr_list(leaders, words, vertices), rank = 0;
    for (size_t n = 0; n < count; n++) {
        ranks[n] = (uint16_t)(1 + degree_in(part, graph->rows.items + vertices[n] * words, words));
        rank = ranks[n] > rank ? ranks[n] : rank;
    }
    while (rank && !gr_offer_options(out)) {
        size_t next = 0;
        for (size_t n = 0; n < count; n++) {
            if (ranks[n] == rank) add_moves_at(worker, part, vertices[n], out, words);
            next = ranks[n] < rank && ranks[n] > next ? ranks[n] : next;
        }
        gr_work(worker->task, count);
        rank = next;
    }
}

static void add_options(gr_worker *worker, const uint64_t *part, gr_options *out) {
    BY_WORDS(add_options_of, worker, part, out);
}

/* In Node Kayles, joined vertices with the same other neighbours always go together, so one can
 * stand for them all. */
static uint64_t without_twins(const uint64_t *around, uint64_t vertices) {
    for (uint64_t rest = vertices; rest; rest &= rest - 1) {
        uint64_t closed = around[gr_lowest(rest)] | (rest & -rest), twins = 0;
        for (uint64_t near = around[gr_lowest(rest)] & rest; near; near &= near - 1)
            twins |=
                ((around[gr_lowest(near)] | (near & -near)) ^ closed) & vertices ? 0 : near & -near;
        vertices &= ~twins, rest &= ~twins;
    }
    return vertices;
}

GR_SPECIALISED bool name_part(gr_worker *worker, const uint64_t *part, uint64_t *name,
                              size_t words) {
    const gr_subgraphs *game = game_of(worker);
    const uint64_t *around = game->graph.rows.items;
    uint64_t vertices = part[0], renumbered[64];
    size_t order = gr_size(part, words);
    if (order > 64) return false;
    if (words > 1) {
        uint16_t members[64];
        uint8_t numbers[GR_SYMMETRY_VERTICES];
        vertices = 0;
        for (size_t n = 0, count = gr_list(part, words, members); n < count; n++) {
            vertices = vertices << 1 | 1;
            numbers[members[n]] = (uint8_t)n, renumbered[n] = 0;
            for (size_t i = 0; i <= members[n] / 64; i++) {
                uint64_t near = around[members[n] * words + i] & part[i];
                if (i == members[n] / 64) near &= ((uint64_t)1 << members[n] % 64) - 1;
                for (; near; near &= near - 1) {
                    size_t other = numbers[64 * i + gr_lowest(near)];
                    renumbered[n] |= (uint64_t)1 << other, renumbered[other] |= (uint64_t)1 << n;
                }
            }
        }
        around = renumbered;
    }
    if (!game->takes_edges) vertices = without_twins(around, vertices);
    gr_work(worker->task, 30 * order);
    return gr_name_graph(around, vertices, name, game->rules.key_words);
}

/* A part's name if that fits a key, and otherwise its least image. */
static bool find_alias(gr_worker *worker, const uint64_t *part, uint64_t *alias) {
    if (BY_WORDS(name_part, worker, part, alias)) return true;
    const gr_symmetries *symmetries = &game_of(worker)->symmetries;
    gr_empty(alias, worker->rules->key_words);
    gr_least_image(&game_of(worker)->graph, symmetries, part, alias);
    gr_work(worker->task, 50 * symmetries->count);
    return symmetries->count;
}

GR_SPECIALISED float weight_in(gr_worker *worker, const uint64_t *part, size_t words) {
    const uint64_t *rows = game_of(worker)->graph.rows.items;
    size_t ends = 0, order = gr_size(part, words);
    for (size_t i = 0; i < words; i++)
        for (uint64_t rest = part[i]; rest; rest &= rest - 1)
            ends += degree_in(part, rows + (64 * i + gr_lowest(rest)) * words, words);
    gr_work(worker->task, 3 * order * words);
    return gr_steep((float)(2 * order + ends));
}

/* By the number of vertices and edges. */
static float weight_of(gr_worker *worker, const uint64_t *part) {
    return BY_WORDS(weight_in, worker, part);
}

bool gr_subgraphs_init(gr_task *task, gr_pool *pool, gr_subgraphs *game, const gr_matrix *graph,
                       bool takes_edges) {
    if (!graph->order || graph->order > GR_SYMMETRY_VERTICES) return false;
    gr_group group = gr_automorphisms(task, &(gr_labeller){0}, graph);
    if (group.size > MOST_SYMMETRIES) return false;
    gr_find_symmetries(task, pool, graph, group, &game->symmetries);

    size_t words = graph->order * graph->words;
    game->graph = (gr_matrix){.order = graph->order, .words = graph->words};
    game->graph.rows.items = gr_alloc(task, pool, words, sizeof(uint64_t));
    gr_copy_key(game->graph.rows.items, graph->rows.items, words);
    game->takes_edges = takes_edges;
    game->rules = (gr_rules){.key_words = gr_words_for(graph->order + 1),
                             .options = add_options,
                             .parts = add_parts,
                             .weight = weight_of,
                             .alias = find_alias,
                             .finite = true,
                             .prefers_pruning = true};
    return true;
}
