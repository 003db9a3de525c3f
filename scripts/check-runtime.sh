#!/bin/sh
# check-runtime.sh BUILD: each file of csrc/binding/runtime uses only those that runtime.h lists before it, and none of
# the binding's files that stand on them. It reads the built objects, since an inline function can hide a use.
set -eu
order=$(sed -n 's,^/\* \([a-z_]*\)\.c[. ].*,runtime/\1.o,p' csrc/binding/runtime/runtime.h)
objects=$(cd csrc/binding && printf '%s\n' runtime/*.c script/*.c api/*.c module.c | sed 's/\.c$/.o/')
cd "$1/csrc/binding"
# shellcheck disable=SC2086
symbols=$(nm --portability --print-file-name --extern-only $objects)
printf '%s\n' "$symbols" | ORDER=$order awk '
    function complain(text) { print "csrc/binding/" text >"/dev/stderr"; status = 1 }
    BEGIN { count = split(ENVIRON["ORDER"], files); for (i = 1; i <= count; i++) place[files[i]] = i }
    { sub(/:$/, "", $1) }
    $3 != "U" { home[$2] = $1 }
    $1 !~ /^runtime\// { next }
    !($1 in place) { place[$1] = count; complain($1 " has no place in runtime.h") }
    $3 == "U" { user[NR] = $1; used[NR] = $2 }
    END {
        for (n in user) {
            other = used[n] in home ? home[used[n]] : ""
            if (other && (!(other in place) || place[other] > place[user[n]]))
                complain(user[n] " uses " used[n] " of " other ", which comes after it")
        }
        exit status
    }'
