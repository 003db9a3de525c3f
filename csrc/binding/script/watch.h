/* Watches: they notice when anything that some functions read has changed. */
#ifndef GRUNDY_BINDING_SCRIPT_WATCH_H
#define GRUNDY_BINDING_SCRIPT_WATCH_H

#include "binding/runtime/runtime.h"

#pragma GCC visibility push(hidden)

typedef struct gr_watch gr_watch;

/* watch.c. Each takes the index of a watch, counted from the bottom of the stack. */
const gr_watch *gr_check_watch(lua_State *L, int index);
double gr_watch_seconds(const gr_watch *watch); /* about what a check takes */

/* Whether anything that the watch covers has changed. If so, pushes what holds it, and its key. */
bool gr_find_change(lua_State *L, int index);

/* The same, but for so many of the last subjects. It pushes nothing. */
bool gr_has_changed(lua_State *L, int index, size_t spared);

/* Pushes a watch over the same subjects as they are now. False if they lead to other tables or
 * functions than before, which it does not cover; or with `is_strict`, if anything but the value
 * of a number or boolean has changed. */
bool gr_push_watch_anew(lua_State *L, int index, bool is_strict);

/* Gives all that the watch covers the values that it saw. But a variable that was nil keeps a
 * userdata, such as a file, which is not to be opened twice. */
void gr_undo_changes(lua_State *L, int index);
void gr_open_watches(lua_State *L);

/* order.c. These stand in for Lua's `pairs` and `next` while a rule runs. */
int gr_pairs_in_order(lua_State *L);
int gr_next_in_order(lua_State *L);

/* stock.c */
void gr_open_stock(lua_State *L);

/* vigil.c */
void gr_open_vigils(lua_State *L);

#pragma GCC visibility pop
#endif
