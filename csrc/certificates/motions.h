/* The symmetries that a proof uses, so that it treats each part in one place only.
 *
 * A *motion* slides a set towards cell 0 as far as it goes, gives it a *turn*, and slides it again.
 * On a tiling's board the turns are those of the rectangle, and those of the square in its corner.
 * In other games they are automorphisms, and a set slides only if the moves repeat along the cells,
 * as they do on a path or a grid. */
#ifndef GRUNDY_CERTIFICATES_MOTIONS_H
#define GRUNDY_CERTIFICATES_MOTIONS_H

#include "certificates/board.h"

#pragma GCC visibility push(hidden)

typedef struct {
    uint16_t before, after; /* how far each slide lowers a cell's number */
    uint32_t turn;
} gr_motion;

typedef struct {
    const gr_board *board;
    size_t stride; /* the length of a row, by which sets slide up; or 0 */
    size_t turn_count;
    GR_VECTOR(uint16_t) turns; /* the first moves no cell */
    uint64_t *columns;         /* of a tiling, each as a set */
} gr_motions;

/* Without `is_wanted` there is just the motion that does nothing. */
void gr_find_motions(gr_task *task, const gr_board *board, bool is_wanted, gr_motions *out);

/* Finds the motion to the least image of a set that is not empty. */
gr_motion gr_least_motion(gr_task *task, const gr_motions *motions, const uint64_t *set,
                          uint64_t *least);

/* Says whether this turn and a slide map a set onto itself. */
bool gr_motion_onto_itself(const gr_motions *motions, const uint64_t *set, size_t turn,
                           gr_motion *out);

/* Writes the image of every cell. */
void gr_map_of_motion(const gr_motions *motions, gr_motion motion, uint16_t *map);

#pragma GCC visibility pop
#endif
