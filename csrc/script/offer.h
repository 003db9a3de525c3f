/* `move`, for compiled rules. An option whose value the solver has is only marked, and any other is
 * listed. Generated code does the marking itself where it can, through a gr_view. */
#ifndef GRUNDY_SCRIPT_OFFER_H
#define GRUNDY_SCRIPT_OFFER_H

#include "script/program.h"

#pragma GCC visibility push(hidden)

/* `move` itself. */
extern const gr_closure gr_move;

/* For an option with a form for each part, and all their fields in a row. */
void gr_offer(gr_run *run, const uint8_t *forms, size_t parts, const gr_any *fields);

/* The same for one part, which is a bare value. */
void gr_offer_state(gr_run *run, gr_any state);

/* Offers the options that have been waiting for their places in the hash table. */
void gr_offer_waiting(gr_runner *runner);

/* rays.c. For a loop that does nothing but offer an option whose fields change steadily. It gets
 * the fields of the first round and then those of the second, marks the options of up to `rounds`,
 * and returns how many it has marked, from the first. */
uint64_t gr_mark_ray(gr_run *run, const uint8_t *forms, size_t parts, const gr_any *fields,
                     uint64_t rounds);

/* Gives up on what is not a state of the game. */
uint64_t gr_key_of_part(gr_runner *runner, gr_any state);

/* What `split` returned, unless that is no list. */
const gr_table *gr_list_of_parts(gr_run *run, gr_any result);

/* Brings the runner's views up to date, and says whether one of them was not. */
bool gr_renew_views(gr_runner *runner);

#pragma GCC visibility pop
#endif
