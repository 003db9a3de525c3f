/* Makes `seconds` stop a user's function that never calls the module.
 *
 * Any hook halves Lua's speed, so a timer sets one only when the deadline is past. lua_sethook is
 * safe in a signal handler but not from another thread, so the timer must signal the query's own
 * thread, which only Linux offers. */
#define _GNU_SOURCE
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/machine.h"
#include "binding/runtime/runtime.h"

/* In the registry: `poll` as a function of the module. */
static const char POLL;

bool gr_is_in_library(lua_State *L, lua_Debug *record) {
    lua_getinfo(L, "S", record);
    lua_getiuservalue(L, -1, GR_ERRORS);
    lua_getfield(L, -1, "LIBRARY");
    bool is_library = !strncmp(record->source, lua_tostring(L, -1), lua_rawlen(L, -1));
    return lua_pop(L, 2), is_library;
}

#ifdef __linux__
#include <sys/syscall.h>
#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

/* Ordinary polls get this long to end the query first. Then the timer rings this often. */
static const double GRACE = 0.05;

/* The first error leaves a rule time to close its variables. After that, one is raised at every
 * instruction until the rule has been left, whatever it catches. */
static void stop_rule(lua_State *L, lua_Debug *record) {
    gr_engine *engine = gr_push_engine(L);
    bool is_late = gr_now() >= engine->scope.deadline;
    /* Our own code passes errors on, and may have to clean up after them. */
    if (is_late && gr_is_in_library(L, record)) return;
    if (!is_late || !engine->doom.level) lua_sethook(L, NULL, 0, 0);
    if (!is_late) return;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &POLL);
    lua_call(L, 0, 0);
}

/* A hook that is there already is a debugger's, or a pending Ctrl-C, and stays. */
static void ring(int number, siginfo_t *info, void *context) {
    (void)number, (void)context;
    if (info->si_code != SI_TIMER) return;
    lua_State *L = ((gr_engine *)info->si_value.sival_ptr)->scope.L;
    if (L && !lua_gethook(L)) lua_sethook(L, stop_rule, LUA_MASKCOUNT, 1);
}

/* SIGURG is ignored by default, so a stray one does no harm. It is ours only while some thread has
 * a timer, and never if the host has a use for it. */
static bool borrow_signal(int change) {
    static atomic_flag is_locked = ATOMIC_FLAG_INIT;
    static int borrowers;
    while (atomic_flag_test_and_set(&is_locked)) continue;
    struct sigaction action = {0};
    bool may = borrowers || (!sigaction(SIGURG, NULL, &action) && action.sa_handler == SIG_DFL);
    if (may && !borrowers) {
        action = (struct sigaction){.sa_sigaction = ring, .sa_flags = SA_SIGINFO | SA_RESTART};
        sigfillset(&action.sa_mask);
        sigaction(SIGURG, &action, NULL);
    }
    if (may && !(borrowers += change)) signal(SIGURG, SIG_DFL);
    atomic_flag_clear(&is_locked);
    return may;
}

/* These are system calls, because their wrappers are in librt before glibc 2.34. */
static bool make_timer(gr_engine *engine) {
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    if (sigismember(&blocked, SIGURG) || !borrow_signal(1)) return false;
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGURG, .sigev_value.sival_ptr = engine};
    event.sigev_notify_thread_id = (pid_t)syscall(SYS_gettid);
    if (!syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &engine->timer)) return true;
    borrow_signal(-1);
    return false;
}

static struct timespec as_timespec(double seconds) {
    return (struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
}

void gr_move_alarm(gr_engine *engine) {
    if (isinf(engine->scope.alarm)) {
        if (engine->has_timer) syscall(SYS_timer_delete, engine->timer), borrow_signal(-1);
        engine->has_timer = false;
        return;
    }
    if (!engine->has_timer) engine->has_timer = make_timer(engine);
    double wait = fmin(fmax(engine->scope.alarm - gr_now(), 0), 1e9) + GRACE;
    struct itimerspec times = {.it_interval = as_timespec(GRACE), .it_value = as_timespec(wait)};
    if (engine->has_timer) syscall(SYS_timer_settime, engine->timer, 0, &times, NULL);
}

void gr_leave_alarm(gr_engine *engine, const gr_scope *left) {
    if (left->alarm != engine->scope.alarm) gr_move_alarm(engine);
    if (lua_gethook(left->L) == stop_rule) lua_sethook(left->L, NULL, 0, 0);
}
#else
void gr_move_alarm(gr_engine *engine) { (void)engine; }
void gr_leave_alarm(gr_engine *engine, const gr_scope *left) { (void)engine, (void)left; }
#endif

/* set_alarm(): for before a user's function is called. Returns whether a query is running. */
static int set_alarm(lua_State *L) {
    gr_engine *engine = gr_engine_of(L);
    gr_set_alarm(engine);
    lua_pushboolean(L, engine->scope.level != 0);
    return 1;
}

void gr_open_alarm(lua_State *L) {
    static const luaL_Reg plain[] = {{"set_alarm", set_alarm}, {NULL, NULL}};
    gr_add_plain_functions(L, plain);
    lua_getfield(L, -1, "poll");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &POLL);
}
