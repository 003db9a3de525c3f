/* A script's callbacks as native code, with a copy of all that they capture. Nothing here uses Lua.
 */
#ifndef GRUNDY_SCRIPT_NATIVE_PROGRAM_H
#define GRUNDY_SCRIPT_NATIVE_PROGRAM_H

#include "script/callbacks.h"
#include "script/native/abi.h"
#include "state/memo.h"

#pragma GCC visibility push(hidden)

typedef struct {
    gr_cause cause;
    size_t site;
} gr_fallback;

typedef struct {
    gr_any callbacks[GR_CALLBACKS]; /* nil for those that stay in Lua */
    bool is_whole;
    bool collates_by_bytes; /* the locale orders strings as C's does */
    gr_pool *pool;
    gr_run *builder; /* whose arena holds what is captured */
    gr_memo
        memo; /* for all functions of grundy.memo; the arguments end with the function's number */
} gr_program;

/* What a generated program exports: it takes the services, and returns the code of its outermost
 * functions. */
typedef gr_code *const *gr_program_entry(const gr_services *services);

extern const gr_services gr_core_services;

/* The text that every generated program begins with. */
extern const char gr_prelude[];

/* A worker's means to run compiled code, in the task's scratch memory. */
gr_run *gr_run_new(gr_task *task, const gr_script_kind *kind, gr_keys *keys, gr_writer *writer);

/* If the code gives up, `call` is left as it was. */
gr_fallback gr_run_callback(gr_run *run, gr_program *program, gr_rule_call *call);

/* Fills a program, zeroed or not: `build` makes its values with the functions of runtime.h. False
 * if there is no room for them. */
bool gr_program_build(gr_task *task, gr_pool *pool, gr_program *program,
                      void (*build)(gr_run *run, void *context), void *context);

/* Frees all that a program holds, even one that was not finished. */
void gr_program_release(gr_program *program);

#pragma GCC visibility pop
#endif
