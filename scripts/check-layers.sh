#!/bin/sh
# Each layer of the C core includes only those below it, and only the binding includes Lua.
status=0
forbid() {
    if grep -rnE "#[[:space:]]*include[[:space:]]*[<\"](\.\./|l(ua|auxlib|ualib|uaconf)\.h|($2)/)" "csrc/$1"; then
        echo "csrc/$1 includes what it may not" >&2
        status=1
    fi
}
forbid base 'state|rules|script|solvers|archive|binding|checker'
forbid state 'rules|script|solvers|archive|binding|checker'
forbid rules 'script|solvers|archive|binding|checker'
forbid script 'solvers|archive|binding|checker'
forbid solvers 'archive|binding|checker'
forbid archive 'binding|checker'
forbid checker 'base|state|rules|script|solvers|archive|binding'

# LuaRocks cannot be given -fvisibility=hidden, so each header hides what it declares.
for header in $(grep -rL --include='*.h' '^#pragma GCC visibility push(hidden)$' csrc); do
    echo "$header needs '#pragma GCC visibility push(hidden)' after its includes, and 'pop' at its end" >&2
    status=1
done
exit $status
