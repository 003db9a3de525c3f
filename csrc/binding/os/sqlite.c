/* grundy.archive.sqlite: as much of SQLite as a store needs. It is a module of its own, so that a
 * program without a store never loads the library. */
#define _DEFAULT_SOURCE
#include <lauxlib.h>
#include <lua.h>
#include <sqlite3.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

static const char DATABASE[] = "grundy.database";

/* The caller tries again after this, once it has looked at its limits. */
enum { MILLISECONDS_OF_PATIENCE = 200 };

/* The user value maps SQL to its statement. */
typedef struct {
    sqlite3 *connection;
    sqlite3_stmt *running; /* Lua may have run out of memory before this one had ended */
} database;

/* Returns nil, the primary result code, and a message. */
static int push_failure(lua_State *L, sqlite3 *connection) {
    int code = sqlite3_errcode(connection), system_error = sqlite3_system_errno(connection);
    bool is_system = system_error && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN);
    lua_pushnil(L);
    lua_pushinteger(L, code);
    lua_pushstring(L, is_system ? strerror(system_error) : sqlite3_errmsg(connection));
    return 3;
}

static int close_database(lua_State *L) {
    database *self = luaL_checkudata(L, 1, DATABASE);
    for (sqlite3_stmt *next;
         self->connection && (next = sqlite3_next_stmt(self->connection, NULL));)
        sqlite3_finalize(next);
    sqlite3_close(self->connection);
    *self = (database){0};
    return 0;
}

static database *check_open(lua_State *L) {
    database *self = luaL_checkudata(L, 1, DATABASE);
    luaL_argcheck(L, self->connection, 1, "it is closed");
    sqlite3_reset(self->running);
    return self;
}

/* open(path, creates): a database whose triggers and views are never run. Its schema is trusted to
 * call SQLite's own functions, or a user's table that did so would make the file unreadable. */
static int open_database(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    int flags = SQLITE_OPEN_READWRITE | (lua_toboolean(L, 2) ? SQLITE_OPEN_CREATE : 0);
    database *self = lua_newuserdatauv(L, sizeof *self, 1);
    *self = (database){0};
    luaL_setmetatable(L, DATABASE);
    lua_newtable(L);
    lua_setiuservalue(L, -2, 1);
    if (sqlite3_open_v2(path, &self->connection, flags, NULL))
        return push_failure(L, self->connection);
    sqlite3_db_config(self->connection, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(self->connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 1, NULL);
    sqlite3_db_config(self->connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(self->connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_busy_timeout(self->connection, MILLISECONDS_OF_PATIENCE);
    return 1;
}

static sqlite3_stmt *statement_for(lua_State *L, database *self) {
    lua_getiuservalue(L, 1, 1);
    lua_getfield(L, -1, luaL_checkstring(L, 2));
    sqlite3_stmt *statement = lua_touserdata(L, -1);
    if (!statement &&
        !sqlite3_prepare_v2(self->connection, lua_tostring(L, 2), -1, &statement, NULL)) {
        lua_pushlightuserdata(L, statement);
        lua_setfield(L, -3, lua_tostring(L, 2));
    }
    lua_pop(L, 2);
    return statement;
}

static int bind(lua_State *L, sqlite3_stmt *statement, int index) {
    if (lua_isinteger(L, index + 2))
        return sqlite3_bind_int64(statement, index, lua_tointeger(L, index + 2));
    size_t length;
    const char *text = luaL_checklstring(L, index + 2, &length);
    return sqlite3_bind_text64(statement, index, text, length, SQLITE_STATIC, SQLITE_UTF8);
}

static void push_row(lua_State *L, sqlite3_stmt *statement) {
    int count = sqlite3_column_count(statement);
    lua_createtable(L, 0, count);
    for (int i = 0; i < count; i++) {
        int type = sqlite3_column_type(statement, i);
        if (type == SQLITE_INTEGER) {
            lua_pushinteger(L, sqlite3_column_int64(statement, i));
        } else if (type == SQLITE_TEXT || type == SQLITE_BLOB) {
            const char *bytes = sqlite3_column_blob(statement, i);
            lua_pushlstring(L, bytes, bytes ? (size_t)sqlite3_column_bytes(statement, i) : 0);
        } else {
            continue;
        }
        const char *name = sqlite3_column_name(statement, i);
        lua_setfield(L, -2, name ? name : "");
    }
}

/* database:run(sql, values...): the rows, each a table by the names of the columns; or a failure.
 * A string is bound as text. */
static int run(lua_State *L) {
    database *self = check_open(L);
    sqlite3_stmt *statement = self->running = statement_for(L, self);
    if (!statement) return push_failure(L, self->connection);
    for (int i = 1; i <= sqlite3_bind_parameter_count(statement); i++)
        if (bind(L, statement, i)) return push_failure(L, self->connection);
    lua_newtable(L);
    int status;
    for (lua_Integer count = 1; (status = sqlite3_step(statement)) == SQLITE_ROW; count++) {
        push_row(L, statement);
        lua_rawseti(L, -2, count);
    }
    int results = status == SQLITE_DONE ? 1 : push_failure(L, self->connection);
    sqlite3_reset(statement);
    return results;
}

/* database:is_writable(): a change needs a journal beside the file, so its folder counts too. */
static int is_writable(lua_State *L) {
    sqlite3 *connection = check_open(L)->connection;
    const char *path = sqlite3_db_filename(connection, "main"), *slash = strrchr(path, '/');
    const char *folder = lua_pushlstring(L, path, slash ? (size_t)(slash - path) + 1 : 0);
    lua_pushboolean(L, !sqlite3_db_readonly(connection, "main") && !access(folder, W_OK));
    return 1;
}

/* database:header(): the first 100 bytes, or fewer, as they are before any statement has run; or
 * nil. They are read through SQLite, since to close a descriptor of our own would drop every lock
 * that the process has on the file. */
static int read_header(lua_State *L) {
    sqlite3_file *file = NULL;
    sqlite3_int64 size;
    char header[100];
    sqlite3_file_control(check_open(L)->connection, "main", SQLITE_FCNTL_FILE_POINTER,
                         (void *)&file);
    if (!file || !file->pMethods || file->pMethods->xFileSize(file, &size)) return 0;
    int length = size < (int)sizeof header ? (int)size : (int)sizeof header;
    /* SQLite takes a file of one byte for an empty one. */
    bool is_read = !file->pMethods->xRead(file, header, length ? length : 1, 0);
    if (length && !is_read) return 0;
    lua_pushlstring(L, header, (size_t)(length ? length : is_read));
    return 1;
}

/* database:has_moved(): whether its path no longer leads to the file that was opened. */
static int has_moved(lua_State *L) {
    int moved = 0;
    sqlite3_file_control(check_open(L)->connection, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    lua_pushboolean(L, moved);
    return 1;
}

__attribute__((visibility("default"))) int luaopen_grundy_archive_sqlite(lua_State *L) {
    static const luaL_Reg methods[] = {{"run", run},
                                       {"header", read_header},
                                       {"has_moved", has_moved},
                                       {"is_writable", is_writable},
                                       {"close", close_database},
                                       {"__gc", close_database},
                                       {NULL, NULL}};
    luaL_newmetatable(L, DATABASE);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, open_database);
    return 1;
}
