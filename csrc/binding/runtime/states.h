/* Lua values as the bytes of state/codec.h. */
#ifndef GRUNDY_BINDING_RUNTIME_STATES_H
#define GRUNDY_BINDING_RUNTIME_STATES_H

#include "binding/runtime/runtime.h"
#include "state/codec.h"

#pragma GCC visibility push(hidden)

/* Adds the value at `index` to `writer` and returns NULL; or pushes and returns what the value is
 * instead of a state. With `keeps_floats`, it may be what a remembered function returns. Runs no
 * Lua code, unless memory is short. */
const char *gr_encode(lua_State *L, gr_writer *writer, int index, bool keeps_floats);

/* If the table at `index` is one of grundy.constant, pushes the plain table behind it. */
bool gr_push_constant_data(lua_State *L, int index);

/* Takes a value off `bytes` and pushes a fresh copy. Raises an error if they do not hold one. */
void gr_decode(lua_State *L, gr_bytes *bytes);

#pragma GCC visibility pop
#endif
