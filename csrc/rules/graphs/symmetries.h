/* The symmetries of a graph, and what they say about a part of it. */
#ifndef GRUNDY_GRAPHS_SYMMETRIES_H
#define GRUNDY_GRAPHS_SYMMETRIES_H

#include "rules/graphs/canonical.h"

#pragma GCC visibility push(hidden)

/* The most that a graph has here. */
enum { GR_SYMMETRY_WORDS = 4, GR_SYMMETRY_VERTICES = 64 * GR_SYMMETRY_WORDS };

/* Empty when zeroed. */
typedef struct {
    /* The least shift of the vertices' numbers, up to 64, that keeps the edges among those that
     * have room to move; or 0. A path has 1, and a grid its width. */
    size_t shift;
    /* Automorphisms other than the identity, each as the images of all vertices. Of a large group
     * there are only some. */
    const uint16_t *images;
    size_t count;
} gr_symmetries;

/* `out` is empty, and takes its memory from `pool`. */
void gr_find_symmetries(gr_task *task, gr_pool *pool, const gr_matrix *graph, gr_group group,
                        gr_symmetries *out);

/* In these, `part` is not empty. */

/* Moves a part as near to vertex 0 as the shift allows. */
static inline void gr_lower_part(const gr_symmetries *symmetries, uint64_t *part, size_t words) {
    if (!symmetries->shift) return;
    unsigned first = (unsigned)gr_first(part);
    if (first >= symmetries->shift)
        gr_shift(part, first - first % (unsigned)symmetries->shift, words);
}

/* The least of a part's images, each of them lowered. */
void gr_least_image(const gr_matrix *graph, const gr_symmetries *symmetries, const uint64_t *part,
                    uint64_t *least);

/* A *mirror* of a part is an automorphism of it that swaps its vertices in pairs, of which none is
 * an edge. In Node Kayles and in Arc Kayles the second player then wins, by answering each move
 * with its image. This says whether counting the vertices from the other end is a mirror. */
bool gr_reversal_mirrors(const gr_matrix *graph, const uint64_t *part);

/* Finds the vertices of a part that no symmetry of the part maps to a lesser one. Every move is as
 * good as one at such a *leader*. If a symmetry is a mirror, there are none. */
void gr_find_leaders(const gr_matrix *graph, const gr_symmetries *symmetries, const uint64_t *part,
                     uint64_t *leaders);

#pragma GCC visibility pop
#endif
