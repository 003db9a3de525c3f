#!/bin/sh
# test-install.sh LUA ROCKSPEC ROCK MODULE: installs in four ways into an empty tree outside the
# checkout, and uses the result from another folder, as a user would.
set -eu
lua=$1 rockspec=$2 rock=$(realpath "$3") reference=$(realpath "$4")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset LUA_PATH LUA_CPATH LUA_PATH_5_4 LUA_CPATH_5_4

fail() {
    echo "test-install: $*" >&2
    exit 1
}
quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log"; fail "failed: $*"; }; }
kernels() { nm "$1" | grep -oE '[a-z0-9_]*avx[a-z0-9_]*' | sort -u; }

mkdir "$work/user" "$work/server"
cat >"$work/user/take.lua" <<'END'
return require("grundy").heap(function(n, move)
  for k = 1, math.min(n, 4) do move(n - k) end
end)
END

use() (
    tree=$1 module=$1/lib/lua/5.4/grundy/core.so
    cd "$work/user"
    value=$(LUA_PATH="$tree/share/lua/5.4/?.lua;$tree/share/lua/5.4/?/init.lua" LUA_CPATH="$tree/lib/lua/5.4/?.so" \
        "$lua" -e 'local grundy = require "grundy"
                   for _, game in pairs(grundy.games) do assert(game.grundy) end
                   print((grundy.load("take.lua")(13) + grundy.games.kayles(5)):grundy())')
    [ "$value" = 7 ] || fail "$tree: the module answered $value"
    "$tree/bin/grundy" solve take.lua 13 --json | grep -qE '"grundy": ?3\b' || fail "$tree: the command is wrong"
    echo 'help "tabulate"' | "$tree/bin/grundy" | grep -q game:tabulate || fail "$tree: no help"
    rm -f kept.db
    "$tree/bin/grundy" solve take.lua 13 --store kept.db >/dev/null
    "$tree/bin/grundy" store kept.db | grep -q take || fail "$tree: the store is wrong"
    exported=$(nm --dynamic --defined-only --format=just-symbols "$module" | sort | xargs)
    [ "$exported" = "alloc_error luaopen_grundy_core" ] || fail "$tree: the module exports" $exported
    [ -f "$tree/share/lua/5.4/grundy/meta/core.lua" ] || fail "$tree: no annotations"
    [ "$(ls "$tree/share/lua/5.4")" = grundy ] || fail "$tree: stray files:" $(ls "$tree/share/lua/5.4")
    LUA_CPATH="$tree/lib/lua/5.4/?.so" "$lua" -l grundy.command.readline -e '' || fail "$tree: no line editor"
    [ "$(kernels "$module")" = "$(kernels "$reference")" ] || fail "$tree: other kernels"
    echo "ok: ${tree##*/}"
)

# The system's packages stand in for the rocks that the command needs, so no rock server is asked. The three
# builds should be alike, and where they are, ccache compiles a file only once.
echo 'rocks_provided = { argparse = "0.7.1-1", dkjson = "2.6-1" } variables = { CC = "ccache gcc" }' >"$work/config.lua"
export CCACHE_DIR="$work/ccache"
install_rock() {
    tree=$work/$1
    shift
    quietly env LUAROCKS_CONFIG="$work/config.lua" \
        luarocks --lua-version 5.4 --tree "$tree" --only-server "$work/server" "$@"
    grep -qE -- ' -O[23] .* -c csrc/' "$work/log" || fail "$tree: built without optimisation"
    use "$tree"
}

prefix="$work/make install"
quietly make install PREFIX="$prefix"
use "$prefix"
quietly make uninstall PREFIX="$prefix"
[ -z "$(find "$prefix" ! -type d -o -name grundy)" ] || fail "make uninstall left files"

cd "$work"
install_rock "source-rock" install "$rock"

# The rock's archive is the checkout as it stands, committed or not.
unzip -q "$rock" '*.tar.gz'
mkdir grundy
tar -xzf ./*.tar.gz -C grundy --strip-components=1
git -C grundy init -q
git -C grundy add .
git -C grundy -c user.name=test -c user.email=test@localhost commit -qm "Test installing"
sed "s|^source = .*|source = { url = \"git+file://$work/grundy\" }|" "grundy/$rockspec" >"${rockspec##*/}"
install_rock "git-url" install "${rockspec##*/}"

cd grundy
install_rock "luarocks-make" make
