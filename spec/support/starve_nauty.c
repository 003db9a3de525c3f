/* To be preloaded: fails one of nauty's calls of malloc, the one that the variable STARVED counts.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier)
void *__libc_malloc(size_t bytes);

void *malloc(size_t size) {
    static long calls;
    Dl_info caller;
    const char *starved = getenv("STARVED");
    if (starved && dladdr(__builtin_return_address(0), &caller) &&
        strstr(caller.dli_fname, "nauty") && ++calls == strtol(starved, NULL, 10))
        return NULL;
    return __libc_malloc(size);
}
