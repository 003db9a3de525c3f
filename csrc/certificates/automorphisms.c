/* Two cells are *rivals* if a move needs one and takes the other. A symmetry keeps rivals, so the
 * candidates come from a plain backtracking search, which maps one cell after another. */
#include "certificates/automorphisms.h"

#include <string.h>

/* The search stops after so many steps, or when its results have so many cells in all. */
enum { MOST_STEPS = 1 << 26, MOST_CELLS_IN_TURNS = 1 << 21 };

/* For each cell. Colours that fall together only make the order worse. */
enum { COLOURS = 8 };

typedef struct {
    size_t cells, words;
    uint64_t *rivals;
    uint16_t *degrees, *order, *map;
    gr_cell_set images; /* of the cells that are mapped */
    size_t steps;
} search;

static uint64_t *rivals_of(const search *self, size_t cell) {
    return self->rivals + cell * self->words;
}

static void find_rivals(gr_task *task, const gr_board *board, search *self) {
    size_t words = board->words;
    uint16_t *list = self->map;
    for (size_t move = 0; move < board->move_count; move++) {
        size_t count = gr_list(gr_move_needs(board, move, words), words, list);
        gr_work(task, 5 * count * words);
        while (count--)
            for (size_t i = 0; i < words; i++)
                rivals_of(self, list[count])[i] |= gr_move_takes(board, move, words)[i];
    }
    for (size_t cell = 0; cell < self->cells; cell++) {
        gr_work(task, 2 * self->cells);
        for (size_t n = gr_list(rivals_of(self, cell), words, list); n--;)
            gr_add(rivals_of(self, list[n]), cell);
    }
    for (size_t cell = 0; cell < self->cells; cell++)
        self->degrees[cell] = (uint16_t)gr_size(rivals_of(self, cell), words);
}

/* Cells are *alike* if they have one degree, and the same rivals among those that are in order so
 * far. The next is one that fewest are like, so that it has few images and a wrong one soon shows.
 */
static void order_cells(gr_task *task, search *self) {
    size_t cells = self->cells;
    uint64_t *colours = gr_alloc(task, &task->scratch, cells, sizeof *colours);
    uint16_t *sizes = gr_alloc(task, &task->scratch, COLOURS * cells, sizeof *sizes);
    for (size_t cell = 0; cell < cells; cell++)
        self->order[cell] = (uint16_t)cell, colours[cell] = gr_mix(1, self->degrees[cell]);
    gr_cell_set near = {0};
    for (size_t place = 0; place < cells; place++) {
        gr_work(task, 20 * cells);
        memset(sizes, 0, COLOURS * cells * sizeof *sizes);
        for (size_t n = place; n < cells; n++) sizes[colours[self->order[n]] % (COLOURS * cells)]++;
        size_t best = place, least = SIZE_MAX;
        for (size_t n = place; n < cells; n++) {
            size_t cell = self->order[n];
            size_t size =
                sizes[colours[cell] % (COLOURS * cells)] + (gr_has(near, cell) ? 0 : cells);
            if (size < least) best = n, least = size;
        }
        uint16_t next = self->order[best];
        self->order[best] = self->order[place], self->order[place] = next;
        for (size_t i = 0; i < self->words; i++) near[i] |= rivals_of(self, next)[i];
        for (size_t cell = 0; cell < cells; cell++)
            if (gr_has(rivals_of(self, next), cell)) colours[cell] = gr_mix(colours[cell], place);
    }
}

/* The least image, from `least` on, that a cell can have beside those that are mapped. */
static size_t next_image(search *self, size_t cell, size_t least) {
    size_t words = self->words;
    gr_cell_set wanted;
    const uint64_t *near = NULL;
    gr_empty(wanted, words);
    for (size_t i = 0; i < words; i++)
        for (uint64_t rest = rivals_of(self, cell)[i]; rest; rest &= rest - 1) {
            size_t image = self->map[64 * i + gr_lowest(rest)];
            if (image != GR_NO_CELL) gr_add(wanted, image), near = rivals_of(self, image);
        }
    self->steps += words + self->degrees[cell] / 4;
    for (size_t i = least / 64; i < words; i++)
        for (uint64_t rest = (near ? near[i] : UINT64_MAX) & ~self->images[i]; rest;
             rest &= rest - 1) {
            size_t image = 64 * i + gr_lowest(rest), same = 0;
            if (image < least || image >= self->cells) continue;
            self->steps++;
            if (self->degrees[image] != self->degrees[cell]) continue;
            while (same < words &&
                   (rivals_of(self, image)[same] & self->images[same]) == wanted[same])
                same++;
            if (same == words) return image;
        }
    return GR_NO_CELL;
}

void gr_add_automorphisms(gr_task *task, gr_motions *motions) {
    const gr_board *board = motions->board;
    size_t cells = board->cells, bytes = cells * sizeof(uint16_t);
    search self = {.cells = cells,
                   .words = board->words,
                   .rivals = gr_alloc(task, &task->scratch, cells * board->words, sizeof(uint64_t)),
                   .degrees = gr_alloc(task, &task->scratch, 1, bytes),
                   .order = gr_alloc(task, &task->scratch, 1, bytes),
                   .map = gr_alloc(task, &task->scratch, 1, bytes)};
    find_rivals(task, board, &self);
    order_cells(task, &self);
    for (size_t cell = 0; cell < cells; cell++) self.map[cell] = GR_NO_CELL;

    /* A torus has about this many symmetries. Far more come from twins, and are no use in part. */
    size_t most = cells * cells / 4 + 2 * cells;
    if (most * cells > MOST_CELLS_IN_TURNS) most = MOST_CELLS_IN_TURNS / cells;
    for (size_t place = 0; place < cells && most && self.steps < MOST_STEPS;) {
        size_t cell = self.order[place], old = self.map[cell], before = self.steps;
        if (old != GR_NO_CELL) self.images[old / 64] ^= (uint64_t)1 << old % 64;
        self.map[cell] = GR_NO_CELL;
        size_t image = next_image(&self, cell, old == GR_NO_CELL ? 0 : old + 1);
        gr_work(task, 10 * (self.steps - before));
        if (image == GR_NO_CELL) {
            place--; /* from the first place, that ends the search */
            continue;
        }
        self.map[cell] = (uint16_t)image, gr_add(self.images, image);
        if (place + 1 < cells) {
            place++;
            continue;
        }
        most--;
        if (memcmp(self.map, motions->turns.items, bytes) != 0 &&
            gr_is_board_symmetry(task, board, self.map))
            gr_add_turn(task, motions, self.map);
    }
}
