/* Lua's patterns, by backtracking. */
#ifndef GRUNDY_SCRIPT_NATIVE_LIBRARY_MATCHER_H
#define GRUNDY_SCRIPT_NATIVE_LIBRARY_MATCHER_H

#include "script/native/runtime.h"

#pragma GCC visibility push(hidden)

enum { GR_MAX_CAPTURES = 32 };

typedef struct {
    gr_run *run;
    gr_text subject;
    const char *pattern_end;
    const char *lead;       /* the set that every match begins with, or NULL */
    unsigned char *members; /* what is known of it */
    size_t capture_count;
    struct {
        const char *start, *end; /* the end is NULL while it is open */
        bool is_position;
    } captures[GR_MAX_CAPTURES];
} gr_matcher;

static inline void gr_matcher_init(gr_matcher *matcher, gr_run *run, gr_text subject,
                                   gr_text pattern) {
    matcher->run = run, matcher->subject = subject,
    matcher->pattern_end = pattern.start + pattern.length;
}

/* The end of the first match of `pattern` from `*start` on, which is moved to its start; or NULL. A
 * match must not end at `not_end`. With `is_anchored`, only the one place is tried. */
const char *gr_find_match(gr_matcher *matcher, const char *pattern, const char **start,
                          const char *not_end, bool is_anchored);

/* A capture of the last match, from 0. A pattern without any captures the whole match. */
gr_any gr_capture(const gr_matcher *matcher, size_t index, const char *start, const char *end);

#pragma GCC visibility pop
#endif
