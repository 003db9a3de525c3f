/* What vigil.c shares with as_rule.c. */
#ifndef GRUNDY_BINDING_SCRIPT_VIGIL_H
#define GRUNDY_BINDING_SCRIPT_VIGIL_H

#include "binding/script/watch.h"

#pragma GCC visibility push(hidden)

/* The user values. The places are those where the rules find `pairs` and `next`: a list with a
 * table and a key, or a function and the number of an upvalue, for each. */
enum { GR_VIGIL_WATCH = 1, GR_VIGIL_PLACES, GR_VIGIL_INSPECTOR };

struct gr_vigil {
    gr_engine *engine;
    const gr_watch *watch;                  /* NULL until it is first checked */
    uint64_t generation, generation_before; /* now, and before the last call of `progress` */
    uint64_t question;                      /* the last that used it */
    uint64_t writes;                        /* the engine's count, when the watch was last true */
    bool is_checked;                        /* in that question, and no callback has run since */
    bool was_checked;                       /* before the last call of `progress` */
    bool may_write, has_places, has_complained;
    size_t string_subjects; /* the watch's last, which matter only to states that have a string */
    double seconds, since;  /* spent on long checks, and the processor's time at the first */
};

gr_vigil *gr_checked_vigil(lua_State *L); /* argument 1, once it has looked for changes */

/* as_rule.c: two of a vigil's methods. */
int gr_vigil_call(lua_State *L);
int gr_vigil_attempt(lua_State *L);

#pragma GCC visibility pop
#endif
