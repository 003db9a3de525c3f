/* Finding periods in linear time and constant space. docs/appendix/methods.md has the theorems. */
#ifndef GRUNDY_PERIOD_H
#define GRUNDY_PERIOD_H

#include "base/values.h"
#include "rules/heaps/code.h"

#pragma GCC visibility push(hidden)

/* g(n + period) = g(n) + saltus for n >= preperiod. A `period` of 0 means that there is none. */
typedef struct {
    uint64_t preperiod, period, saltus;
    uint64_t checked; /* the last heap looked at */
} gr_period;

/* Whether some theorem could prove a period of this game. */
bool gr_has_period_theorem(const gr_heap_code *code);

/* The least period, if the first `count` values prove it. The game must have a theorem. */
gr_period gr_prove_period(gr_task *task, const gr_heap_code *code, const gr_values *values,
                          size_t count);

/* The least period that holds over the last half of `count` values and at least five times. */
gr_period gr_observe_period(gr_task *task, const gr_values *values, size_t count);

#pragma GCC visibility pop
#endif
