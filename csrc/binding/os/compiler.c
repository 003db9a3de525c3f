/* Runs the system's C compiler on a generated program, in a private temporary folder. */
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "binding/os/os.h"

extern char **environ;

static const char *const JOB = "grundy.compilation";

/* Optimising further takes half as long again, which matters only for a long source. */
enum { LONGEST_OPTIMISED = 100000, REMOVAL_TRIES = 20 };

#ifdef __APPLE__
#define LINKING "-bundle"
#else
#define LINKING "-shared -nostdlib"
#endif

/* $1 is the folder, and $2 the level of optimisation. The shell splits CC into words, as make does.
 * It reports the status, and waits meanwhile: if this process dies before ending it, it stops the
 * compiler and removes the folder. */
static const char SCRIPT[] =
    "trap '' PIPE; { TMPDIR=$1 ${CC:-cc} -std=gnu11 $2 -fno-tree-vectorize -fno-tree-slp-vectorize "
    "-w -pipe -fPIC -ffreestanding "
    "-ffp-contract=off -fno-math-errno -fno-stack-protector "
    "-fno-asynchronous-unwind-tables " LINKING
    " -o \"$1/rules.so\" \"$1/rules.c\" >\"$1/log\" 2>&1 </dev/null; echo $?; } 2>/dev/null & "
    "read -r _; trap '' TERM; kill 0; wait 2>/dev/null; rm -rf \"$1\"";

/* Closing it ends the compiler and removes the folder. */
typedef struct {
    char folder[PATH_MAX]; /* empty if there is none */
    pid_t shell;           /* which leads a process group */
    int socket;
} job;

static void remove_folder(const char *path) {
    for (int tries = 0; tries < REMOVAL_TRIES && rmdir(path) && errno != ENOENT; tries++) {
        DIR *folder = opendir(path);
        if (!folder) return;
        for (struct dirent *file; (file = readdir(folder));)
            unlinkat(dirfd(folder), file->d_name, 0);
        closedir(folder);
    }
}

static void end_job(job *self) {
    if (self->shell) {
        kill(-self->shell, SIGKILL);
        while (waitpid(self->shell, NULL, 0) < 0 && errno == EINTR) continue;
    }
    if (self->socket >= 0) close(self->socket);
    if (*self->folder) remove_folder(self->folder);
    self->shell = 0, self->socket = -1, *self->folder = 0;
}

static int close_job(lua_State *L) { return end_job(lua_touserdata(L, 1)), 0; }

/* These return 0 or an errno. */

static int make_folder(job *self) {
    const char *parent = getenv("TMPDIR");
    char path[PATH_MAX];
    if (!parent || !*parent) parent = "/tmp";
    /* A path that begins with a dash would be taken for an option. */
    if (snprintf(path, sizeof path, "%s%s/grundy-XXXXXX", *parent == '/' ? "" : "./", parent) >=
        PATH_MAX)
        return ENAMETOOLONG;
    if (!mkdtemp(path)) return errno;
    memcpy(self->folder, path, sizeof path);
    return 0;
}

static int write_file(const char *path, const char *text, size_t length) {
    FILE *file = fopen(path, "w");
    if (!file) return errno;
    bool is_written = fwrite(text, 1, length, file) == length;
    return !fclose(file) && is_written ? 0 : errno;
}

static int start_shell(job *self, const char *level) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends)) return errno;
    self->socket = ends[0];
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    char *arguments[] = {"sh", "-c", (char *)SCRIPT, "sh", self->folder, (char *)level, NULL};
    pid_t shell = 0;
    int failure = posix_spawn(&shell, "/bin/sh", &actions, &attributes, arguments, environ);
    if (!failure) self->shell = shell;
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    close(ends[1]);
    return failure;
}

/* start_compiler(source): a job, and its folder, which will hold `log` and perhaps `rules.so`. Or
 * nil and the system's message. */
static int start_compiler(lua_State *L) {
    size_t length;
    const char *source = luaL_checklstring(L, 1, &length);
    lua_settop(L, 1);
    job *self = lua_newuserdatauv(L, sizeof *self, 0);
    *self = (job){.socket = -1};
    luaL_setmetatable(L, JOB);
    int failure = make_folder(self);
    if (!failure)
        failure = write_file(lua_pushfstring(L, "%s/rules.c", self->folder), source, length);
    if (!failure) failure = start_shell(self, length > LONGEST_OPTIMISED ? "-O1" : "-O2");
    if (failure) return end_job(self), lua_pushnil(L), lua_pushstring(L, strerror(failure)), 2;
    return lua_pushvalue(L, 2), lua_pushstring(L, self->folder), 2;
}

/* job:status(milliseconds): the compiler's, or nothing if it is still running after that long. */
static int status_of(lua_State *L) {
    const job *self = luaL_checkudata(L, 1, JOB);
    char status[8] = {0};
    if (self->socket >= 0 &&
        poll(&(struct pollfd){self->socket, POLLIN, 0}, 1, (int)luaL_checkinteger(L, 2)) <= 0)
        return 0;
    bool has_status = read(self->socket, status, sizeof status - 1) > 0;
    return lua_pushinteger(L, has_status ? strtol(status, NULL, 10) : -1), 1;
}

/* compiler_command(): all but the source and the environment that decides what it builds. */
static int compiler_command(lua_State *L) {
    struct utsname system = {0};
    uname(&system);
    return lua_pushfstring(L, "%s %s %s", system.sysname, system.machine, SCRIPT), 1;
}

void gr_open_compiler(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"__close", close_job}, {"__gc", close_job}, {"status", status_of}, {NULL, NULL}};
    static const luaL_Reg plain[] = {
        {"start_compiler", start_compiler}, {"compiler_command", compiler_command}, {NULL, NULL}};
    gr_add_type(L, JOB, methods);
    gr_add_plain_functions(L, plain);
    gr_open_folders(L);
}
