#include "rules/boards/tiling.h"

/* What the cache holds. */
typedef struct {
    gr_placement placement;
    bool is_complete;
} move_table;

static void add_placings(gr_worker *worker, gr_placement *placement, const gr_piece *piece) {
    const gr_tiling *tiling = (const gr_tiling *)worker->rules;
    for (size_t top = 0; top + piece->height <= tiling->height; top++)
        for (size_t left = 0; left + piece->width <= tiling->width; left++) {
            uint64_t cells[GR_MAX_KEY_WORDS] = {0};
            for (size_t i = 0; i < piece->count; i++)
                gr_add(cells, top * tiling->width + left + piece->cells[i]);
            gr_placement_add_move(worker->task, &worker->cache->pool, placement, cells, cells);
            gr_work(worker->task, 200 + 5 * piece->count);
        }
}

static void list_moves(gr_worker *worker, move_table *table) {
    const gr_tiling *tiling = (const gr_tiling *)worker->rules;
    gr_placement *placement = &table->placement;
    if (!placement->moves_from)
        gr_placement_init(worker->task, &worker->cache->pool, placement,
                          tiling->height * tiling->width, tiling->base.keeps_tree);
    /* A task that failed may have left some. */
    placement->moves.count = placement->needs.count = placement->takes.count = 0;
    for (size_t i = 0; i < tiling->piece_count; i++)
        add_placings(worker, placement, &tiling->pieces[i]);
    gr_placement_finish(worker->task, placement);
    table->is_complete = true;
}

static const gr_placement *moves_in_cache(gr_worker *worker) {
    move_table *table = gr_cache_slot(worker->task, worker->cache, GR_SLOT_MOVES, sizeof *table);
    if (!table->is_complete) list_moves(worker, table);
    return &table->placement;
}

void gr_tiling_init(gr_tiling *tiling) {
    tiling->base.rules = gr_placement_rules(tiling->height * tiling->width);
    tiling->base.find_moves = moves_in_cache;
}
