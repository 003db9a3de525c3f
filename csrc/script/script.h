/* The rules interface, implemented by a script's callbacks. Each call of one goes to compiled code
 * if there is any, and otherwise to the host that can interpret it. */
#ifndef GRUNDY_SCRIPT_SCRIPT_H
#define GRUNDY_SCRIPT_SCRIPT_H

#include "script/program.h"

#pragma GCC visibility push(hidden)

typedef struct {
    /* Called when a user's code has run since the last time. It sets the scratch's `program` and
     * `checked_at` if the program is fit to run, after making one if that would pay. */
    void (*prepare)(gr_worker *worker, const gr_rule_call *call);
    /* `fallback` says why compiled code gave up, if it did. */
    void (*interpret)(gr_worker *worker, gr_rule_call *call, gr_fallback fallback);
} gr_script_host;

typedef struct {
    gr_rules rules;
    gr_script_kind kind;
    bool has[GR_CALLBACKS];
    const gr_script_host *host;
} gr_script;

/* What the cache holds for a script. */
typedef struct {
    gr_keys keys;
    gr_program *program; /* or NULL */
    gr_map weights;      /* the bits of a float, inverted */
    /* For a state as `moves` gave it, and for a part as `split` gave it: where what they reduce to
     * begins in `parts`, plus one. */
    gr_map reductions, canonical_forms;
    gr_shared_words parts; /* a count, and that many keys */
} gr_script_memory;

/* A worker's scratch. */
typedef struct {
    gr_script_memory *memory;
    gr_writer writer;
    gr_options raw, pieces; /* as `moves` gave them, and as `split` and `canonical` did */
    gr_program *program;
    uint64_t checked_at; /* the task's disturbances when `program` was last found fit, plus one */
    gr_runner *runner;   /* or NULL, until compiled code first runs */
} gr_script_work;

/* Completes a script whose `kind`, `has` and `host` are set. */
void gr_script_init(gr_script *script);

gr_script_work *gr_script_start_work(gr_worker *worker);

static inline gr_script_work *gr_script_work_of(gr_worker *worker) {
    return worker->scratch ? worker->scratch : gr_script_start_work(worker);
}

static inline bool gr_is_checked(const gr_worker *worker, const gr_script_work *work) {
    return work->checked_at == worker->task->disturbances + 1;
}

/* Runs a callback as compiled code, or says why that cannot be done. It then leaves no trace. */
gr_fallback gr_script_run_compiled(gr_worker *worker, gr_rule_call *call);

#pragma GCC visibility pop
#endif
