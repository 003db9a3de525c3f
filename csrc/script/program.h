/* A script's callbacks as native code, with a copy of all that they capture. Nothing here uses Lua.
 */
#ifndef GRUNDY_SCRIPT_PROGRAM_H
#define GRUNDY_SCRIPT_PROGRAM_H

#include "script/callbacks.h"
#include "script/keys/keys.h"

#pragma GCC visibility push(hidden)

enum { GR_MOST_FORMS = 16 }; /* as in lua/grundy/script/ir/scalars.lua */
enum { GR_MOST_WAITING = 16 };

typedef struct {
    gr_cause cause;
    uint64_t site;
} gr_fallback;

/* How the fields of a form make a key, which is learnt from the first state of that form. */
typedef struct {
    bool is_learnt;
    unsigned shape; /* 0 if it has none in which each field has its own place */
    uint8_t kinds[GR_MOST_FIELDS], dimensions[GR_MOST_FIELDS];
} gr_layout;

typedef struct {
    gr_any callbacks[GR_CALLBACKS]; /* nil for those that stay in Lua */
    bool is_whole;
    bool collates_by_bytes; /* the locale orders strings as C's does */
    const gr_exports *exports;
    gr_layout layouts[GR_MOST_FORMS];
    uint32_t
        costs[GR_CALLBACKS]; /* a running mean of the rough nanoseconds of a call; 0 before one */
    gr_pool *pool;
    gr_run *builder; /* whose arena holds what is captured */
    gr_memo memo;    /* the arguments of each call end with the number of its function */
} gr_program;

/* A worker's means to run compiled code. */
typedef struct {
    gr_run run; /* first, so that `move` finds the rest */
    gr_context context;
    const gr_script_kind *kind;
    gr_keys *keys;
    gr_program *program; /* that it ran last; to be cleared when that is released */
    gr_rule_call *call;
    const gr_solved *solved; /* of that call, or NULL */
    gr_view *views;          /* for each form of the program */
    size_t waiting_count;
    uint64_t waiting[GR_MOST_WAITING];
} gr_runner;

extern const gr_services gr_core_services;

/* The text that every generated program begins with. */
extern const char gr_prelude[];

/* It is in the task's scratch memory. */
gr_runner *gr_runner_new(gr_task *task, const gr_script_kind *kind, gr_keys *keys,
                         gr_writer *writer);

/* If the code gives up, `call` is left as it was. */
gr_fallback gr_run_callback(gr_runner *runner, gr_program *program, gr_rule_call *call);

/* Fills a program, zeroed or not: `build` makes its values with the functions of runtime.h. False
 * if there is no room for them. */
bool gr_program_build(gr_task *task, gr_pool *pool, gr_program *program,
                      void (*build)(gr_run *run, void *context), void *context);

/* Frees all that a program holds, even one that was not finished. */
void gr_program_release(gr_program *program);

#pragma GCC visibility pop
#endif
