#define _DEFAULT_SOURCE
#include "base/crew.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>

#include "base/machine.h"

/* A thread's stack is as the usual main one, and glibc sets aside more for its allocations. Little
 * of either is touched, but they count against a limit on the address space. */
enum {
    STACK_BYTES = 8 << 20,
    ADDRESSES_PER_THREAD = STACK_BYTES + (128 << 20),
    SHARE_OF_SPACE = 4
};

typedef struct helper {
    gr_task task;
    gr_hand hand;
    gr_cache cache;
    struct helper *next;
    pthread_t thread;
    sigjmp_buf way_out;
    gr_change *change; /* that it waits for, or NULL */
    void *change_context;
    bool has_ended;
    uint64_t calls_gathered;
    _Atomic size_t bytes;
    char gap[GR_CACHE_LINE]; /* from whatever another thread writes */
} helper;

struct gr_crew {
    gr_hand leader;
    gr_cache *cache;
    gr_job *job;
    helper *helpers;
    size_t helper_count, holds;
    char gap[GR_CACHE_LINE];
    _Atomic bool is_leader_called, are_helpers_called, has_failed;
    char second_gap[GR_CACHE_LINE];
    pthread_mutex_t mutex; /* over the rest, and each helper's `change` and `has_ended` */
    pthread_cond_t all_stopped, may_go_on;
    size_t running;
    bool is_held, is_dismissed;
};

void gr_lock(gr_task *task) { pthread_mutex_lock(&task->hand->crew->mutex); }
void gr_unlock(gr_task *task) { pthread_mutex_unlock(&task->hand->crew->mutex); }

static void pay_tallies(gr_hand *hand) {
    for (size_t i = 0; i < GR_TALLIES; i++) {
        if (hand->tallies[i].pending)
            __atomic_fetch_add(hand->tallies[i].counter, hand->tallies[i].pending,
                               __ATOMIC_RELAXED);
        hand->tallies[i].counter = NULL, hand->tallies[i].pending = 0;
    }
}

void gr_tally(gr_hand *hand, size_t *counter, size_t batch) {
    size_t i = 0;
    while (i < GR_TALLIES && hand->tallies[i].counter && hand->tallies[i].counter != counter) i++;
    if (i == GR_TALLIES) pay_tallies(hand), i = 0;
    hand->tallies[i].counter = counter;
    if (++hand->tallies[i].pending >= batch) pay_tallies(hand);
}

static void stop_running(gr_crew *crew) {
    if (!--crew->running) pthread_cond_signal(&crew->all_stopped);
}

/* Waits while the crew is held, and until `change` is made. */
static void wait_for_leader(helper *self, gr_change *change, void *context) {
    gr_crew *crew = self->hand.crew;
    pay_tallies(&self->hand);
    pthread_mutex_lock(&crew->mutex);
    self->change = change, self->change_context = context;
    if (change) crew->is_leader_called = true;
    stop_running(crew);
    while (!crew->is_dismissed && (crew->is_held || self->change))
        pthread_cond_wait(&crew->may_go_on, &crew->mutex);
    crew->running++;
    bool is_dismissed = crew->is_dismissed;
    pthread_mutex_unlock(&crew->mutex);
    if (is_dismissed) siglongjmp(self->way_out, 1);
}

static void retire(gr_task *task, gr_failure kind, const char *message) {
    (void)kind, (void)message;
    task->hand->crew->has_failed = true;
    siglongjmp(((helper *)task)->way_out, 1);
}

static void poll_helper(gr_task *task) {
    helper *self = (helper *)task;
    self->bytes = task->scratch.bytes + self->cache.pool.bytes;
    if (self->hand.crew->are_helpers_called) wait_for_leader(self, NULL, NULL);
}

static void reclaim_nothing(gr_task *task, size_t bytes) { (void)task, (void)bytes; }

static void *run_helper(void *argument) {
    helper *self = argument;
    gr_crew *crew = self->hand.crew;
    if (!sigsetjmp(self->way_out, 0)) crew->job(&self->task, &self->cache);
    if (self->task.tidy_thread) self->task.tidy_thread();
    pay_tallies(&self->hand);
    gr_pool_release(&self->task.scratch);
    gr_pool_release(&self->cache.pool);
    self->bytes = 0;
    pthread_mutex_lock(&crew->mutex);
    self->has_ended = true;
    stop_running(crew);
    pthread_mutex_unlock(&crew->mutex);
    return NULL;
}

void *gr_form_crew(gr_task *task, gr_cache *cache, gr_job *job, size_t size) {
    void *context = gr_alloc(task, &task->scratch, 1, size);
    gr_crew *crew = gr_alloc(task, &task->scratch, 1, sizeof *crew);
    *crew = (gr_crew){
        .leader = {.crew = crew, .context = context, .is_called = &crew->is_leader_called},
        .cache = cache,
        .job = job,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .all_stopped = PTHREAD_COND_INITIALIZER,
        .may_go_on = PTHREAD_COND_INITIALIZER};
    while ((size_t)1 << crew->leader.log_threads < task->threads) crew->leader.log_threads++;
    task->hand = &crew->leader;
    task->was_helped = true;
    return context;
}

/* Signals are for the host's own threads, so a helper begins with all of them blocked. */
static bool start_thread(helper *self) {
    pthread_attr_t attributes;
    if (gr_is_made_to_fail(self->task.scratch.budget) || pthread_attr_init(&attributes))
        return false;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool has_started = !pthread_attr_setstacksize(&attributes, STACK_BYTES) &&
                       !pthread_create(&self->thread, &attributes, run_helper, self);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}

bool gr_hire(gr_task *task, size_t max_depth) {
    static const gr_host host = {retire, poll_helper, reclaim_nothing};
    gr_crew *crew = task->hand->crew;
    gr_budget *budget = task->scratch.budget;
    if (crew->helper_count >= gr_address_space() / SHARE_OF_SPACE / ADDRESSES_PER_THREAD)
        return false;
    helper *self = gr_alloc(task, &task->scratch, 1, sizeof *self);
    self->task = (gr_task){.host = &host,
                           .scratch.budget = budget,
                           .max_depth = max_depth,
                           .hand = &self->hand,
                           .is_drilled = task->is_drilled};
    self->hand = (gr_hand){.crew = crew,
                           .context = crew->leader.context,
                           .number = crew->helper_count + 1,
                           .log_threads = crew->leader.log_threads,
                           .is_called = &crew->are_helpers_called};
    self->cache.pool.budget = budget;
    memcpy(self->cache.slots, crew->cache->slots, sizeof self->cache.slots);
    gr_lock(task);
    bool has_started = start_thread(self);
    crew->running += has_started;
    gr_unlock(task);
    if (!has_started) {
        task->help.refusals++;
        gr_free(&task->scratch, self);
        return false;
    }
    self->next = crew->helpers;
    crew->helpers = self;
    crew->helper_count++, task->help.threads++;
    return true;
}

gr_roll gr_call_roll(const gr_task *task) {
    const gr_crew *crew = task->hand->crew;
    gr_roll roll = {.helpers = crew->helper_count, .has_failed = crew->has_failed};
    for (const helper *next = crew->helpers; next; next = next->next) roll.bytes += next->bytes;
    return roll;
}

/* A helper measures effort by its own count of calls, so that is left as it is. */
static void gather_counts(gr_crew *crew, helper *from) {
    crew->cache->calls += from->cache.calls - from->calls_gathered;
    from->calls_gathered = from->cache.calls;
    crew->cache->states += from->cache.states;
    from->cache.states = 0;
}

void gr_hold(gr_task *task) {
    if (!task->hand || task->hand->crew->holds++) return;
    gr_crew *crew = task->hand->crew;
    pay_tallies(task->hand);
    pthread_mutex_lock(&crew->mutex);
    crew->is_held = true;
    crew->are_helpers_called = true;
    while (crew->running) pthread_cond_wait(&crew->all_stopped, &crew->mutex);
    pthread_mutex_unlock(&crew->mutex);
    for (helper *next = crew->helpers; next; next = next->next) gather_counts(crew, next);
}

void gr_release(gr_task *task) {
    if (!task->hand) return;
    gr_crew *crew = task->hand->crew;
    for (helper *next = crew->helpers; next && crew->holds == 1; next = next->next) {
        if (!next->change) continue;
        next->change(task, next->change_context);
        gr_lock(task);
        next->change = NULL;
        gr_unlock(task);
    }
    if (--crew->holds) return;
    pthread_mutex_lock(&crew->mutex);
    crew->is_held = false;
    crew->are_helpers_called = false;
    crew->is_leader_called = false;
    pthread_cond_broadcast(&crew->may_go_on);
    pthread_mutex_unlock(&crew->mutex);
}

void gr_exclusively(gr_task *task, gr_change *change, void *context) {
    if (gr_is_helper(task)) {
        wait_for_leader((helper *)task, change, context);
    } else {
        gr_hold(task);
        change(task, context);
        gr_release(task);
    }
    gr_note_changes(task);
}

void gr_meet(gr_task *task) {
    pay_tallies(task->hand);
    if (gr_is_helper(task) || !task->hand->crew->is_leader_called) return;
    gr_hold(task);
    gr_release(task);
}

void gr_await_helpers(gr_task *task) {
    gr_crew *crew = task->hand->crew;
    pthread_mutex_lock(&crew->mutex);
    for (const helper *next = crew->helpers; next; next = next->next)
        while (!next->change && !next->has_ended)
            pthread_cond_wait(&crew->all_stopped, &crew->mutex);
    pthread_mutex_unlock(&crew->mutex);
}

void gr_work_alone(gr_task *task) {
    if (!task->hand) return;
    if (gr_is_helper(task)) retire(task, GR_RULE, "");
    gr_crew *crew = task->hand->crew;
    pay_tallies(task->hand);
    pthread_mutex_lock(&crew->mutex);
    crew->is_dismissed = true;
    crew->are_helpers_called = true;
    pthread_cond_broadcast(&crew->may_go_on);
    pthread_mutex_unlock(&crew->mutex);
    while (crew->helpers) {
        helper *leaving = crew->helpers;
        pthread_join(leaving->thread, NULL);
        gather_counts(crew, leaving);
        task->help.calls += leaving->cache.calls;
        crew->helpers = leaving->next;
        gr_free(&task->scratch, leaving);
    }
    pthread_cond_destroy(&crew->may_go_on);
    pthread_cond_destroy(&crew->all_stopped);
    pthread_mutex_destroy(&crew->mutex);
    task->hand = NULL;
    gr_free(&task->scratch, crew->leader.context);
    gr_free(&task->scratch, crew);
}

gr_lease *gr_lease_on(gr_hand *hand, const void *table) {
    gr_lease *lease = hand->leases;
    while (lease < hand->leases + GR_LEASES - 1 && lease->table && lease->table != table) lease++;
    if (lease->table != table) *lease = (gr_lease){.table = table};
    return lease;
}

typedef struct {
    gr_pool *pool;
    gr_shared_words *words;
    size_t count;
} words_wanted;

static void reserve_words(gr_task *leader, void *context) {
    const words_wanted *wanted = context;
    GR_RESERVE(leader, wanted->pool, *wanted->words, wanted->count);
}

size_t gr_take_words(gr_task *task, gr_pool *pool, gr_shared_words *words, size_t count) {
    enum { WORDS_IN_A_LEASE = 512 };
    if (!task->hand) {
        GR_RESERVE(task, pool, *words, count);
        return (words->count += count) - count;
    }
    gr_lease *lease = gr_lease_on(task->hand, words);
    while (lease->end - lease->next < count) {
        size_t spare = lease->end >> task->hand->log_threads >> 3;
        words_wanted wanted = {pool, words,
                               count + (spare < WORDS_IN_A_LEASE ? spare : WORDS_IN_A_LEASE)};
        gr_lock(task);
        bool fits = words->count + wanted.count <= words->capacity;
        if (fits) lease->next = words->count, lease->end = words->count += wanted.count;
        gr_unlock(task);
        if (!fits) gr_exclusively(task, reserve_words, &wanted);
    }
    return (lease->next += count) - count;
}
