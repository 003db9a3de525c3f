/* Grids of one word, in vectors of 16 bytes, which every 64-bit processor has. */
#include "rules/boards/grid/one_word.h"

typedef board lanes __attribute__((vector_size(16)));
typedef uint32_t halves __attribute__((vector_size(16)));

static inline bool any(lanes cells) { return cells[0] | cells[1]; }
static inline lanes where_less(lanes a, lanes b) { return (lanes)(a < b); }
static inline lanes where_empty(lanes cells) { return (lanes)(cells == 0); }
static inline lanes lesser(lanes a, lanes b) { return b ^ ((a ^ b) & (lanes)(a < b)); }
static inline lanes times(lanes a, unsigned b) { return (lanes)((halves)a * b); }

static inline lanes last_cells(lanes cells) {
    return (lanes){last_cell(cells[0]), last_cell(cells[1])};
}

static inline lanes reversed(lanes cells) {
    cells = (lanes){__builtin_bswap64(cells[0]), __builtin_bswap64(cells[1])};
    cells = (cells & 0x0f0f0f0f0f0f0f0fU) << 4 | (cells >> 4 & 0x0f0f0f0f0f0f0f0fU);
    cells = (cells & 0x3333333333333333U) << 2 | (cells >> 2 & 0x3333333333333333U);
    return (cells & 0x5555555555555555U) << 1 | (cells >> 1 & 0x5555555555555555U);
}

#include "rules/boards/grid/moves.h"

const gr_rules gr_portable_grid = {.options = add_options, .parts = add_parts, .weight = weight_of};
