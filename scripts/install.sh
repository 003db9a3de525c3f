#!/bin/sh
# install.sh PREFIX DESTDIR LUA MODULE SQLITE [READLINE]: copies the modules, and writes a command that finds them.
set -eu
case $1 in
    /*) prefix=$1 ;;
    "~/"*) prefix=$HOME/${1#"~/"} ;;
    *) prefix=$PWD/$1 ;;
esac
root=$2$prefix

rm -rf "$root/share/lua/5.4/grundy" "$root/lib/lua/5.4/grundy" "$root/bin/grundy"
[ $# -gt 2 ] || exit 0 # without a module, this is `make uninstall`

mkdir -p "$root/share/lua/5.4" "$root/lib/lua/5.4/grundy/archive" "$root/bin"
cp -R lua/grundy "$root/share/lua/5.4/grundy"
cp docs/reference.md "$root/share/lua/5.4/grundy/command/"
install -m 755 "$4" "$root/lib/lua/5.4/grundy/core.so"
install -m 755 "$5" "$root/lib/lua/5.4/grundy/archive/sqlite.so"
if [ $# -gt 5 ]; then
    mkdir "$root/lib/lua/5.4/grundy/command"
    install -m 755 "$6" "$root/lib/lua/5.4/grundy/command/readline.so"
fi

# The launcher's shell half gets the interpreter's path, and its Lua half the prefix.
lua=$(command -v "$3")
while IFS= read -r line; do
    case $line in
        lua=*) printf "lua='%s'\n" "$(printf %s "$lua" | sed "s/'/'\\\\''/g")" ;;
        ']]')
            printf ']]\nlocal prefix = [==[%s]==]\n' "$prefix"
            echo 'package.path = prefix .. "/share/lua/5.4/?.lua;" .. prefix .. "/share/lua/5.4/?/init.lua;" .. package.path'
            echo 'package.cpath = prefix .. "/lib/lua/5.4/?.so;" .. package.cpath'
            ;;
        *) printf '%s\n' "$line" ;;
    esac
done <bin/grundy >"$root/bin/grundy"
chmod 755 "$root/bin/grundy"
