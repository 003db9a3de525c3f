/* find, match, gmatch and gsub. */
#include "script/native/library/library.h"
#include "script/native/library/matcher.h"

static gr_any *captures_of(const gr_matcher *matcher, gr_any *values, const char *start,
                           const char *end, size_t count) {
    for (size_t i = 0; i < count; i++) values[i] = gr_capture(matcher, i, start, end);
    return values;
}

static size_t at_least_one(const gr_matcher *matcher) {
    return matcher->capture_count ? matcher->capture_count : 1;
}

static gr_any return_captures(const gr_matcher *matcher, const char *start, const char *end) {
    size_t count = at_least_one(matcher);
    return gr_results(
        matcher->run,
        captures_of(matcher, gr_room_for_results(matcher->run, count), start, end, count), count);
}

static bool is_plain(gr_text pattern) {
    static const bool is_magic[UINT8_MAX + 1] = {
        ['^'] = 1, ['$'] = 1, ['*'] = 1, ['+'] = 1, ['?'] = 1,
        ['.'] = 1, ['('] = 1, ['['] = 1, ['%'] = 1, ['-'] = 1};
    for (size_t i = 0; i < pattern.length; i++)
        if (is_magic[(unsigned char)pattern.start[i]]) return false;
    return true;
}

static const char *find_plainly(gr_run *run, const char **start, const char *end, gr_text wanted) {
    if (!wanted.length) return *start;
    for (const char *at = *start; (size_t)(end - at) >= wanted.length; at++) {
        at = memchr(at, *wanted.start, (size_t)(end - at) - wanted.length + 1);
        if (!at) break;
        gr_spend(run, 5);
        if (wanted.length == 1 || !memcmp(at, wanted.start, wanted.length))
            return *start = at, at + wanted.length;
    }
    return NULL;
}

static bool is_anchored(gr_text pattern) { return pattern.length && *pattern.start == '^'; }

static gr_any search(gr_run *run, const gr_any *arguments, size_t count, bool finds) {
    gr_text subject = GR_TEXT_ARGUMENT(0), pattern = GR_TEXT_ARGUMENT(1);
    uint64_t from = gr_range_start(GR_OPTIONAL_INTEGER(2, 1), subject.length);
    if (from > subject.length) return gr_one(run, GR_NONE);
    gr_matcher matcher;
    gr_matcher_init(&matcher, run, subject, pattern);
    matcher.capture_count = 0;
    const char *start = subject.start + from;
    const char *end = finds && (GR_IS_TRUE(GR_ARGUMENT(3)) || is_plain(pattern))
                          ? find_plainly(run, &start, subject.start + subject.length, pattern)
                          : gr_find_match(&matcher, pattern.start + is_anchored(pattern), &start,
                                          NULL, is_anchored(pattern));
    if (!end) return gr_one(run, GR_NONE);
    if (!finds) return return_captures(&matcher, start, end);
    gr_any *results = gr_room_for_results(run, 2 + matcher.capture_count);
    results[0] = GR_INT(start - subject.start + 1), results[1] = GR_INT(end - subject.start);
    captures_of(&matcher, results + 2, start, end, matcher.capture_count);
    return gr_results(run, results, 2 + matcher.capture_count);
}

GR_BUILTIN(find) { return search(run, arguments, count, true); }
GR_BUILTIN(match) { return search(run, arguments, count, false); }

/* The upvalues of gmatch's iterator. The end of the last match is an offset, or nil. */
enum { SUBJECT, PATTERN, FROM, LAST_END, ITERATOR_VALUES };

GR_BUILTIN(next_match) {
    (void)arguments, (void)count;
    gr_any *state = (gr_any *)self->upvalues;
    gr_text subject = gr_text_of(&state[SUBJECT]), pattern = gr_text_of(&state[PATTERN]);
    if (state[FROM].bits > subject.length) return gr_no_results(run);
    gr_matcher matcher;
    gr_matcher_init(&matcher, run, subject, pattern);
    const char *start = subject.start + state[FROM].bits;
    const char *end =
        gr_find_match(&matcher, pattern.start, &start, state[LAST_END].tag ? start : NULL, false);
    if (!end) return gr_no_results(run);
    state[FROM] = state[LAST_END] = GR_INT(end - subject.start);
    return return_captures(&matcher, start, end);
}

/* For a pattern that is `()` and one plain character, which is how rules find the cells of a board.
 * That character stands in the place of the pattern. */
GR_BUILTIN(next_place) {
    (void)arguments, (void)count;
    gr_any *state = (gr_any *)self->upvalues;
    gr_text subject = gr_text_of(&state[SUBJECT]);
    size_t place = state[FROM].bits;
    while (place < subject.length && (unsigned char)subject.start[place] != state[PATTERN].bits)
        place++;
    run->fuel -= (int64_t)(place - state[FROM].bits);
    state[FROM].bits = place + 1;
    return place < subject.length ? gr_one(run, GR_INT(place + 1)) : gr_no_results(run);
}

/* That character, or -1. */
static int sought_by(gr_text pattern) {
    if (pattern.length < 3 || pattern.length > 4 || memcmp(pattern.start, "()", 2) != 0) return -1;
    gr_text last = {pattern.start + pattern.length - 1, 1};
    bool is_literal = pattern.length == 3 ? is_plain(last) && *last.start != ')'
                                          : pattern.start[2] == '%' && !is_plain(last);
    return is_literal ? (unsigned char)*last.start : -1;
}

GR_BUILTIN(gmatch) {
    gr_closure *iterator = gr_take(run, sizeof *iterator + ITERATOR_VALUES * sizeof(gr_any));
    iterator->code = next_match;
    iterator->upvalues[SUBJECT] = GR_STRING_ARGUMENT(0);
    iterator->upvalues[PATTERN] = GR_STRING_ARGUMENT(1);
    iterator->upvalues[FROM] = GR_INT(
        gr_range_start(GR_OPTIONAL_INTEGER(2, 1), gr_string_length(iterator->upvalues[SUBJECT])));
    iterator->upvalues[LAST_END] = GR_NONE;
    int sought = sought_by(gr_text_of(&iterator->upvalues[PATTERN]));
    if (sought >= 0) iterator->code = next_place, iterator->upvalues[PATTERN] = GR_INT(sought);
    return gr_one(run, GR_ANY(GR_FUNCTION, iterator));
}

static void append_template(const gr_matcher *matcher, gr_builder *text, gr_text template,
                            const char *start, const char *end) {
    gr_run *run = matcher->run;
    const char *at = template.start, *last = at + template.length;
    for (const char *escape; at < last && (escape = memchr(at, '%', (size_t)(last - at)));
         at = escape + 2) {
        gr_append(run, text, at, (size_t)(escape - at));
        gr_require(run, escape + 1 < last &&
                            (escape[1] == '%' || (escape[1] >= '0' && escape[1] <= '9')));
        if (escape[1] == '%')
            gr_append(run, text, escape, 1);
        else if (escape[1] == '0')
            gr_append(run, text, start, (size_t)(end - start));
        else
            gr_append_value(run, text, gr_capture(matcher, (size_t)(escape[1] - '1'), start, end));
    }
    gr_append(run, text, at, (size_t)(last - at));
}

static void append_replacement(const gr_matcher *matcher, gr_builder *text, gr_any replacement,
                               const char *start, const char *end) {
    gr_run *run = matcher->run;
    if (GR_IS_STRING(replacement)) {
        append_template(matcher, text, gr_text_of(&replacement), start, end);
        return;
    }
    gr_any captures[GR_MAX_CAPTURES];
    size_t count = replacement.tag == GR_TABLE ? 1 : at_least_one(matcher);
    captures_of(matcher, captures, start, end, count);
    gr_any value = replacement.tag == GR_TABLE ? gr_get(run, gr_table_in(replacement), captures[0])
                                               : gr_call_nested(run, replacement, captures, count);
    if (GR_IS_TRUE(value))
        gr_append_value(run, text, value);
    else
        gr_append(run, text, start, (size_t)(end - start));
}

GR_BUILTIN(gsub) {
    gr_any whole = GR_STRING_ARGUMENT(0), replacement = GR_ARGUMENT(2);
    gr_text subject = gr_text_of(&whole), pattern = GR_TEXT_ARGUMENT(1);
    if (replacement.tag != GR_TABLE && !gr_is_function(replacement))
        replacement = GR_STRING_ARGUMENT(2);
    int64_t most = GR_OPTIONAL_INTEGER(3, INT64_MAX), replaced = 0;
    if (is_anchored(pattern) && most > 1) most = 1;
    gr_matcher matcher;
    gr_matcher_init(&matcher, run, subject, pattern);
    gr_builder text = {0};
    const char *done = subject.start;
    for (; replaced < most; replaced++) {
        const char *start = done;
        const char *end = gr_find_match(&matcher, pattern.start + is_anchored(pattern), &start,
                                        replaced ? done : NULL, is_anchored(pattern));
        if (!end) break;
        gr_append(run, &text, done, (size_t)(start - done));
        append_replacement(&matcher, &text, replacement, start, end);
        done = end;
    }
    if (replaced) gr_append(run, &text, done, (size_t)(subject.start + subject.length - done));
    run->buffer[0] = replaced ? gr_built(&text) : whole, run->buffer[1] = GR_INT(replaced);
    return gr_results(run, run->buffer, 2);
}

const gr_builtin gr_pattern_library[] = {{find, NULL, "string.find"},
                                         {match, NULL, "string.match"},
                                         {gmatch, NULL, "string.gmatch"},
                                         {gsub, NULL, "string.gsub"},
                                         {NULL, NULL, NULL}};
