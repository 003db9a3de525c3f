/* The states that misère search has met, of any games, with their options and simplest forms.
 *
 * The words of this folder:
 *
 *   node       A state that the search has met. It turns up in many sums, so it is in an atlas.
 *   part       One summand of a sum: a node or a Nim heap. An option of a node is a list of parts.
 *   form       The simplest game that can replace a game in every misère sum; see forms.h.
 *   stand-in   The part that replaces a node in every sum once the node's form is known: a Nim
 *              heap, or the first node found to have that form. So equal sums get equal keys.
 *   tame       Of a game that plays like Nim, so that a sum of such games needs no search.
 *   climb      To work out values or forms for all that follows a node, from the ends of play up.
 *   walk       To search through sums, one move at a time; see walk.h.
 *
 * The search goes on with stand-ins, not with forms, because the options of a state fall into parts
 * and those of a form do not. */
#ifndef GRUNDY_MISERE_NODES_H
#define GRUNDY_MISERE_NODES_H

#include "solvers/atlas.h"
#include "solvers/misere/forms.h"

#pragma GCC visibility push(hidden)

/* A stand-in may have a Nim heap of 1 beside it, which lets one node serve for two forms. */
typedef struct {
    gr_part_id part : 31;
    gr_part_id plus_one : 1;
} gr_stand_in;

/* A game is *tame* if all its positions have the normal and misère values of some Nim position: 0
 * and 1 in either order (*fickle*), or twice the same (*firm*). A sum of tame games is tame, and
 * fickle only if all its parts are (Conway). So a sum has the least tameness of its parts.
 * A game that is not tame is *wild*. */
typedef enum { GR_NOT_YET_VALUED, GR_WILD, GR_FIRM, GR_FICKLE } gr_tameness;

/* All that is needed to play a tame game in any tame sum. */
typedef struct {
    uint32_t value; /* under normal play */
    gr_tameness tameness;
} gr_valuation;

static inline bool gr_is_tame(gr_valuation valuation) { return valuation.tameness >= GR_FIRM; }

/* The misère value of a tame game. */
static inline uint32_t gr_tame_value(gr_valuation valuation) {
    return valuation.value ^ (valuation.tameness == GR_FICKLE);
}

/* How much is known of a node and of all that follows it: only its key; its valuation too; or also
 * its form and its stand-in. */
typedef enum { GR_KNOWS_KEY, GR_KNOWS_VALUE, GR_KNOWS_FORM } gr_knowledge;

typedef struct {
    uint32_t value;
    gr_form form;
    gr_stand_in stand_in; /* itself, until its form is known */
    float weight;         /* NaN until it is asked for */
    uint32_t knowledge : 2, tameness : 2;
    uint32_t visits : 28; /* by the search, in any sum; the count may wrap */
    uint32_t place;       /* where it last stood on the `line` */
} gr_node;

typedef struct {
    gr_atlas atlas;
    GR_VECTOR(gr_node) nodes; /* one for each state of the atlas */
    size_t options_kept;      /* when the atlas's were last shed */
    gr_form_memory forms;
    GR_VECTOR(gr_stand_in) stand_ins; /* by form; zeroed where there is none */
} gr_node_memory;

/* That memory, as one task uses it. */
typedef struct {
    gr_task *task;
    gr_cache *cache;
    gr_atlas *atlas;
    gr_node_memory *memory;
    gr_forms forms;
    gr_options found;
    gr_numbers line;                   /* of nodes, as in solvers/cycle.h */
    GR_VECTOR(gr_atlas_options) goals; /* in a climb, what is left of each node of the line */
    gr_numbers option_forms, sorted_forms, marks;
} gr_nodes;

static inline gr_node *gr_node_of(const gr_nodes *nodes, gr_part_id part) {
    return &nodes->memory->nodes.items[part / 2];
}

static inline gr_knowledge gr_knowledge_of(const gr_nodes *nodes, gr_part_id part) {
    return gr_is_heap(part) ? GR_KNOWS_FORM : (gr_knowledge)gr_node_of(nodes, part)->knowledge;
}

/* Of a heap, or of a node that is expanded. */
static inline uint32_t gr_count_options(const gr_nodes *nodes, gr_part_id part) {
    return gr_is_heap(part) ? part / 2 : gr_options_of(nodes->atlas, part).count;
}

static inline gr_parts gr_parts_of(const gr_numbers *sum) {
    return (gr_parts){sum->items, (uint32_t)sum->count};
}

/* nodes.c. Numbers a state of a game that the atlas has admitted. */
gr_part_id gr_nodes_part(gr_nodes *nodes, uint32_t game, const uint64_t *key);

/* Puts the options of a node in the atlas, unless they are there. */
void gr_nodes_expand(gr_nodes *nodes, gr_part_id part);

float gr_nodes_weight(gr_nodes *nodes, gr_part_id part);

/* Adds a node to the `line`, and fails if it is there already. */
void gr_nodes_extend_line(gr_nodes *nodes, gr_part_id part);

/* `count` zeros of scratch memory, until the next call. */
uint32_t *gr_nodes_marks(gr_nodes *nodes, size_t count);

/* climb.c. Learns what is wanted of a node, unless that takes more new states or steps than these.
 * What is found on the way is kept. */
bool gr_nodes_try_to_learn(gr_nodes *nodes, gr_part_id part, gr_knowledge wanted, int64_t states,
                           int64_t steps);

/* The same, at any cost. */
void gr_nodes_learn(gr_nodes *nodes, gr_part_id part, gr_knowledge wanted);

/* tame.c. Of a sum; the value means nothing if a node has none yet. */
gr_valuation gr_valuation_of(const gr_nodes *nodes, gr_parts parts);

/* All parts of the node's options have their values. */
void gr_find_value(gr_nodes *nodes, gr_part_id part);

/* reduce.c. All parts of the node's options have their forms. False if the allowance runs out. */
bool gr_find_form(gr_nodes *nodes, gr_part_id part);

/* The form of a sum, at any cost. */
gr_form gr_nodes_form(gr_nodes *nodes, gr_parts parts);

#pragma GCC visibility pop
#endif
