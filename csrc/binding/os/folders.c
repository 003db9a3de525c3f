/* What the cache of built programs asks of the file system. */
#define _DEFAULT_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "binding/os/os.h"

static const char *const LISTING = "grundy.listing";

/* Whoever can write to a folder can replace what is in it, unless it is sticky. */
static bool is_guarded(const char *path) {
    struct stat facts;
    return !stat(path, &facts) && (facts.st_uid == geteuid() || !facts.st_uid) &&
           (!(facts.st_mode & (S_IWGRP | S_IWOTH)) || facts.st_mode & S_ISVTX);
}

/* private_folder(path): makes it if need be, and gives its path without links; or nothing, if
 * another user could put a file there. */
static int private_folder(lua_State *L) {
    char path[PATH_MAX], real[PATH_MAX];
    struct stat facts;
    if (snprintf(path, sizeof path, "%s/", luaL_checkstring(L, 1)) >= PATH_MAX) return 0;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/'))
        *slash = 0, mkdir(path, S_IRWXU), *slash = '/';
    if (!realpath(path, real) || stat(real, &facts) || facts.st_uid != geteuid() ||
        facts.st_mode & (S_IRWXG | S_IRWXO))
        return 0;
    lua_pushstring(L, real);
    for (char *slash; (slash = strrchr(real, '/')) && slash > real;)
        if (*slash = 0, !is_guarded(real)) return 0;
    return 1;
}

/* file_facts(path): the bytes of a regular file and the time of its last change; or nothing. */
static int file_facts(lua_State *L) {
    struct stat facts;
    if (stat(luaL_checkstring(L, 1), &facts) || !S_ISREG(facts.st_mode)) return 0;
    return lua_pushinteger(L, facts.st_size), lua_pushinteger(L, facts.st_mtime), 2;
}

static int touch(lua_State *L) { return utimensat(AT_FDCWD, luaL_checkstring(L, 1), NULL, 0), 0; }

static int close_listing(lua_State *L) {
    DIR **folder = lua_touserdata(L, 1);
    if (*folder) closedir(*folder);
    return *folder = NULL, 0;
}

/* names_in(folder) */
static int names_in(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    DIR **folder = lua_newuserdatauv(L, sizeof(DIR *), 0);
    *folder = NULL;
    luaL_setmetatable(L, LISTING);
    lua_toclose(L, -1);
    lua_newtable(L);
    *folder = opendir(path);
    lua_Integer count = 0;
    for (const struct dirent *file; *folder && (file = readdir(*folder));)
        lua_pushstring(L, file->d_name), lua_rawseti(L, -2, ++count);
    return 1;
}

void gr_open_folders(lua_State *L) {
    static const luaL_Reg methods[] = {{"__close", close_listing}, {NULL, NULL}};
    static const luaL_Reg plain[] = {{"private_folder", private_folder},
                                     {"file_facts", file_facts},
                                     {"touch", touch},
                                     {"names_in", names_in},
                                     {NULL, NULL}};
    gr_add_type(L, LISTING, methods);
    gr_add_plain_functions(L, plain);
}
