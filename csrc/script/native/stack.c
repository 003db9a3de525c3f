/* How much of the C stack a thread has left. */
#define _GNU_SOURCE
#define _DARWIN_C_SOURCE
#include <pthread.h>

#include "script/native/runtime.h"

/* What a stack is taken to have left if the system does not know it, as with a host's fibres. */
enum { ASSUMED_BYTES = 64 << 10 };

typedef struct {
    uintptr_t lowest;
    size_t bytes;
} extent;

static extent stack_of_thread(void) {
#ifdef __APPLE__
    size_t bytes = pthread_get_stacksize_np(pthread_self());
    return (extent){(uintptr_t)pthread_get_stackaddr_np(pthread_self()) - bytes, bytes};
#else
    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t bytes = 0;
    if (pthread_getattr_np(pthread_self(), &attributes)) return (extent){1, 0};
    pthread_attr_getstack(&attributes, &lowest, &bytes);
    pthread_attr_destroy(&attributes);
    return (extent){(uintptr_t)lowest, bytes};
#endif
}

uintptr_t gr_end_of_stack(const void *here) {
    static _Thread_local extent stack;
    if (!stack.lowest) stack = stack_of_thread();
    return (uintptr_t)here - stack.lowest < stack.bytes ? stack.lowest
                                                        : (uintptr_t)here - ASSUMED_BYTES;
}
