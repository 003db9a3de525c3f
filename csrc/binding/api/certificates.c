/* Writes and checks the proofs of board games. Lua opens the files, and writes the statement. */
#include <errno.h>
#include <setjmp.h>
#include <string.h>

#include "binding/runtime/runtime.h"
#include "certificates/prover.h"

/* The checker is one file that builds alone, so it has no header. */
#define CHECKER_IS_EMBEDDED
#include "certificates/checker/checker.c" // NOLINT(bugprone-suspicious-include)

enum { FILE_ARGUMENT = 2, BOARD_ARGUMENT = 3 };

static FILE *check_file(lua_State *L, int index) {
    luaL_Stream *stream = luaL_checkudata(L, index, LUA_FILEHANDLE);
    luaL_argcheck(L, stream->closef, index, "the file is closed");
    return stream->f;
}

/* Calls a function among the board's fields, which raises an error. */
static void fail_by(gr_task *task, const char *name, const char *detail) {
    gr_call *call = (gr_call *)task;
    lua_getfield(call->L, BOARD_ARGUMENT, name);
    lua_pushstring(call->L, detail);
    lua_call(call->L, 1, 0);
    luaL_error(call->L, "`%s` returned", name);
}

static void write_text(gr_task *task, const char *text, size_t length) {
    if (fwrite(text, 1, length, check_file(((gr_call *)task)->L, FILE_ARGUMENT)) < length)
        fail_by(task, "cannot_write", strerror(errno));
}

static void give_up(gr_task *task) { fail_by(task, "give_up", NULL); }

static size_t integer_field(lua_State *L, const char *name, size_t most) {
    lua_getfield(L, BOARD_ARGUMENT, name);
    size_t integer = (size_t)luaL_checkinteger(L, -1);
    luaL_argcheck(L, integer <= most, BOARD_ARGUMENT, "out of range");
    lua_pop(L, 1);
    return integer;
}

/* Pops a set, which is a table of its words by their index from 0. */
static void pop_set(lua_State *L, const gr_board *board, uint64_t *set) {
    luaL_checktype(L, -1, LUA_TTABLE);
    for (size_t i = 0; i < board->words; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i);
        set[i] |= (uint64_t)lua_tointeger(L, -1);
        lua_pop(L, 1);
    }
    luaL_argcheck(L, gr_length(set, board->words) <= board->cells, BOARD_ARGUMENT, "no such cell");
    lua_pop(L, 1);
}

static void read_moves(gr_call *call, gr_board *board) {
    lua_State *L = call->L;
    size_t words = board->words;
    luaL_argcheck(L, lua_getfield(L, BOARD_ARGUMENT, "moves") == LUA_TTABLE, BOARD_ARGUMENT,
                  "no moves");
    board->move_count = lua_rawlen(L, -1);
    board->moves = gr_alloc(&call->task, &call->task.scratch, board->move_count,
                            (1 + 2 * words) * sizeof(uint64_t));
    for (size_t move = 0; move < board->move_count; move++) {
        uint64_t *needed = gr_move_needs(board, move, words), *taken = needed + words;
        needed[-1] = words;
        gr_work(&call->task, 200 + 50 * words);
        lua_rawgeti(L, -1, (lua_Integer)move + 1);
        lua_getfield(L, -1, "needs");
        pop_set(L, board, needed);
        luaL_argcheck(L, gr_length(needed, words), BOARD_ARGUMENT, "a move needs no cell");
        gr_copy_key(taken, needed, words);
        lua_getfield(L, -1, "takes");
        pop_set(L, board, taken);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

/* `keys` has the key of the first n cells, for each n from 0. Every state has the cells `fixed`. */
static void read_terms(gr_call *call, gr_proof_job *job) {
    lua_State *L = call->L;
    size_t words = call->handle->rules->key_words, count = job->board.cells;
    uint64_t *keys = gr_alloc(&call->task, &call->task.scratch, (count + 1) * words, sizeof *keys);
    gr_cell_set fixed = {0};
    lua_getfield(L, BOARD_ARGUMENT, "fixed");
    pop_set(L, &job->board, fixed);
    lua_getfield(L, BOARD_ARGUMENT, "keys");
    for (size_t n = 0; n <= count; n++) {
        lua_geti(L, -1, (lua_Integer)n);
        call->handle->read_key(call->handle, lua_gettop(L), keys + n * words);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    for (size_t i = (count + 1) * words; i-- > words;) keys[i] -= keys[i - words];
    for (size_t cell = 0; cell < count; cell++)
        for (size_t i = 0; i < words && gr_has(fixed, cell); i++) {
            keys[i] += keys[(cell + 1) * words + i];
            keys[(cell + 1) * words + i] = 0;
        }
    job->empty_key = keys, job->terms = keys + words;
}

/* prove(handle, file, board, other_than): as gr_prove; the move, or nothing. */
static int prove(gr_call *call) {
    lua_State *L = call->L;
    lua_settop(L, 4);
    gr_cell_set start = {0};
    gr_proof_job job = {.start = start,
                        .worker = &call->handle->worker,
                        .solver = gr_normal_new(&call->handle->worker, call->engine->scope.search),
                        .write = write_text,
                        .give_up = give_up};
    job.board.cells = integer_field(L, "cells", MOST_CELLS);
    job.board.width = integer_field(L, "width", job.board.cells);
    job.board.words = gr_words_for(job.board.cells);
    lua_getfield(L, BOARD_ARGUMENT, "is_rigid");
    job.is_rigid = lua_toboolean(L, -1);
    lua_getfield(L, BOARD_ARGUMENT, "start");
    pop_set(L, &job.board, start);
    read_moves(call, &job.board);
    read_terms(call, &job);
    uint32_t move = gr_prove(&job, luaL_optinteger(L, 4, -1));
    lua_pushinteger(L, move);
    return move != GR_NO_MOVE;
}

typedef struct {
    gr_call *call;
    jmp_buf escape;
} checker_host;

static void *host_resize(void *host, void *block, size_t bytes) {
    gr_task *task = &((checker_host *)host)->call->task;
    return gr_resize(task, &task->scratch, block, bytes, 1);
}

static void host_attend(void *host, size_t work) {
    gr_work(&((checker_host *)host)->call->task, work);
}

static _Noreturn void host_refuse(void *host, const char *fault) {
    checker_host *self = host;
    lua_pushnil(self->call->L);
    lua_pushstring(self->call->L, fault);
    longjmp(self->escape, 1);
}

/* check_proof(file, game, line): checks what follows that line, which has named the game. Returns
 * the statement, or nil and the first fault. */
static int check_board_proof(gr_call *call) {
    lua_State *L = call->L;
    checker_host host = {.call = call};
    checker state = {.file = check_file(L, 1), .host = &host, .line = luaL_checkinteger(L, 3)};
    if (setjmp(host.escape)) return 2;
    check_certificate(&state, luaL_checkstring(L, 2));
    lua_pushstring(L, state.statement.items);
    return 1;
}

/* recall_value(handle, key): the normal-play value, if that needs no search. */
static int recall_value(gr_call *call) {
    gr_normal *solver = gr_normal_new(&call->handle->worker, call->engine->scope.search);
    uint32_t value = gr_normal_recall(solver, gr_read_key(call->handle, 2));
    lua_pushinteger(call->L, value);
    return value != UINT32_MAX;
}

/* parts(handle, state): the list of the parts that the solver makes of a state. */
static int list_parts(gr_call *call) {
    gr_handle *handle = call->handle;
    size_t words = handle->rules->key_words;
    gr_options found = {0};
    gr_reduce(&handle->worker, gr_read_key(handle, 2), &found);
    lua_newtable(call->L);
    for (size_t at = 0; at < found.words.count; at += words) {
        handle->push_state(handle, found.words.items + at);
        lua_rawseti(call->L, -2, (lua_Integer)(at / words) + 1);
    }
    return 1;
}

void gr_open_certificates(lua_State *L) {
    static const gr_function tasks[] = {{"prove", prove, true},
                                        {"check_proof", check_board_proof, false},
                                        {"recall_value", recall_value, true},
                                        {"parts", list_parts, true},
                                        {NULL, NULL, false}};
    gr_add_functions(L, tasks);
}
