/* What the files of this folder ask of each other. */
#ifndef GRUNDY_OS_H
#define GRUNDY_OS_H

#include "binding/runtime/runtime.h"

#pragma GCC visibility push(hidden)

/* signals.c. Until gr_unguard_draft, a signal that kills the process first removes the file at
 * `path`, which must stay valid. One file is guarded at a time: false if another thread has one. */
bool gr_guard_draft(const char *path);
void gr_unguard_draft(void);

typedef void (*gr_handler)(int);

/* A signal whose handler is not `old`, as when the program has set its own, is left alone. */
void gr_swap_handler(int number, gr_handler old, gr_handler new);
_Noreturn void gr_die_by(int number);

void gr_open_signals(lua_State *L);
void gr_open_folders(lua_State *L);

#pragma GCC visibility pop
#endif
