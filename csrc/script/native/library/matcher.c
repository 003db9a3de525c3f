#include "script/native/library/matcher.h"

#include <ctype.h>

/* Lua finds a pattern too complex at a depth of 200. */
enum { MOST_DEPTH = 180 };

static bool is_in_class(int letter, int class) {
    int is_member;
    switch (class | 0x20) {
    case 'a':
        is_member = isalpha(letter);
        break;
    case 'c':
        is_member = iscntrl(letter);
        break;
    case 'd':
        is_member = isdigit(letter);
        break;
    case 'g':
        is_member = isgraph(letter);
        break;
    case 'l':
        is_member = islower(letter);
        break;
    case 'p':
        is_member = ispunct(letter);
        break;
    case 's':
        is_member = isspace(letter);
        break;
    case 'u':
        is_member = isupper(letter);
        break;
    case 'w':
        is_member = isalnum(letter);
        break;
    case 'x':
        is_member = isxdigit(letter);
        break;
    case 'z':
        is_member = !letter;
        break;
    default:
        return letter == class;
    }
    return !is_member == !(class & 0x20); /* a capital stands for the complement */
}

/* `set` and `end` enclose the brackets. */
static bool is_in_set(int letter, const char *set, const char *end) {
    const unsigned char *at = (const unsigned char *)set + 1,
                        *close = (const unsigned char *)end - 1;
    bool is_negated = *at == '^';
    for (at += is_negated; at < close; at++) {
        bool is_member = *at == letter;
        if (*at == '%') {
            is_member = is_in_class(letter, *++at);
        } else if (at + 2 < close && at[1] == '-') {
            is_member = at[0] <= letter && letter <= at[2];
            at += 2;
        }
        if (is_member) return !is_negated;
    }
    return is_negated;
}

/* The end of the item that stands for one character. */
static inline const char *end_of_item(const gr_matcher *matcher, const char *item) {
    const char *at = item + 1, *end = matcher->pattern_end;
    if (*item == '%') {
        gr_require(matcher->run, at < end);
        return at + 1;
    }
    if (*item != '[') return at;
    if (at < end && *at == '^') at++;
    do at += at < end && *at == '%' ? 2 : 1; /* a `]` at the very start is a member */
    while (at < end && *at != ']');
    gr_require(matcher->run, at < end);
    return at + 1;
}

enum { UNTRIED, OUTSIDE, INSIDE };

static inline bool is_in_lead(const gr_matcher *matcher, int letter, const char *end) {
    unsigned char *known = &matcher->members[letter];
    if (GR_UNLIKELY(*known == UNTRIED)) *known = OUTSIDE + is_in_set(letter, matcher->lead, end);
    return *known == INSIDE;
}

static inline bool fits(const gr_matcher *matcher, const char *at, const char *item,
                        const char *end) {
    if (at == matcher->subject.start + matcher->subject.length) return false;
    int letter = (unsigned char)*at;
    if (item == matcher->lead) return is_in_lead(matcher, letter, end);
    return *item == '%'   ? is_in_class(letter, (unsigned char)item[1])
           : *item == '[' ? is_in_set(letter, item, end)
                          : *item == '.' || *item == *at;
}

static const char *match(gr_matcher *matcher, const char *at, const char *pattern, int depth);

static const char *open_capture(gr_matcher *matcher, const char *at, const char *pattern,
                                int depth) {
    bool is_position = pattern + 1 < matcher->pattern_end && pattern[1] == ')';
    size_t index = matcher->capture_count++;
    gr_require(matcher->run, index < GR_MAX_CAPTURES);
    matcher->captures[index].start = at, matcher->captures[index].end = is_position ? at : NULL;
    matcher->captures[index].is_position = is_position;
    const char *end = match(matcher, at, pattern + 1 + is_position, depth + 1);
    if (!end) matcher->capture_count--;
    return end;
}

static const char *close_capture(gr_matcher *matcher, const char *at, const char *pattern,
                                 int depth) {
    size_t index = matcher->capture_count;
    do gr_require(matcher->run, index-- > 0);
    while (matcher->captures[index].end);
    matcher->captures[index].end = at;
    const char *end = match(matcher, at, pattern + 1, depth + 1);
    if (!end) matcher->captures[index].end = NULL;
    return end;
}

/* %b, %f and back-references have no choices to go back to. Moves `*pattern` past one. */
static const char *match_special(const gr_matcher *matcher, const char *at, const char **pattern) {
    const char *item = *pattern + 2, *end = matcher->subject.start + matcher->subject.length;
    if (item[-1] == 'f') {
        gr_require(matcher->run, item < matcher->pattern_end && *item == '[');
        *pattern = end_of_item(matcher, item);
        int before = at > matcher->subject.start ? (unsigned char)at[-1] : 0,
            here = at < end ? (unsigned char)*at : 0;
        return !is_in_set(before, item, *pattern) && is_in_set(here, item, *pattern) ? at : NULL;
    }
    if (item[-1] == 'b') {
        gr_require(matcher->run, item + 1 < matcher->pattern_end);
        *pattern = item + 2;
        if (at == end || *at != item[0]) return NULL;
        gr_spend(matcher->run, (size_t)(end - at));
        for (size_t open = 1; ++at < end; open += *at != item[1] && *at == item[0])
            if (*at == item[1] && !--open) return at + 1;
        return NULL;
    }
    size_t index = (size_t)(item[-1] - '1');
    gr_require(matcher->run, index < matcher->capture_count && matcher->captures[index].end &&
                                 !matcher->captures[index].is_position);
    size_t length = (size_t)(matcher->captures[index].end - matcher->captures[index].start);
    *pattern = item;
    return length <= (size_t)(end - at) && !memcmp(at, matcher->captures[index].start, length)
               ? at + length
               : NULL;
}

/* An item with `?`, `*`, `+` or `-` after it, which fits at `at`. */
static const char *match_repeated(gr_matcher *matcher, const char *at, const char *item,
                                  const char *suffix, int depth) {
    const char *end = NULL, *last = at + 1;
    if (*suffix == '-') {
        while (!(end = match(matcher, at, suffix + 1, depth + 1)) &&
               fits(matcher, at, item, suffix))
            at++;
        return end;
    }
    while (*suffix != '?' && fits(matcher, last, item, suffix)) last++;
    gr_spend(matcher->run, (size_t)(last - at));
    while (!(end = match(matcher, last, suffix + 1, depth + 1)) && last > at + (*suffix == '+'))
        last--;
    return end;
}

static inline bool is_special(const gr_matcher *matcher, const char *item) {
    if (*item != '%' || item + 1 == matcher->pattern_end) return false;
    return item[1] == 'b' || item[1] == 'f' || (item[1] >= '0' && item[1] <= '9');
}

static inline bool is_suffix(char letter) {
    return letter == '*' || letter == '+' || letter == '-' || letter == '?';
}

static const char *match(gr_matcher *matcher, const char *at, const char *pattern, int depth) {
    const char *pattern_end = matcher->pattern_end;
    gr_require(matcher->run, depth < MOST_DEPTH);
    gr_spend(matcher->run, 5);
    while (at && pattern < pattern_end) {
        if (*pattern == '(') return open_capture(matcher, at, pattern, depth);
        if (*pattern == ')') return close_capture(matcher, at, pattern, depth);
        if (*pattern == '$' && pattern + 1 == pattern_end)
            return at == matcher->subject.start + matcher->subject.length ? at : NULL;
        if (is_special(matcher, pattern)) {
            at = match_special(matcher, at, &pattern);
            continue;
        }
        const char *next = end_of_item(matcher, pattern);
        bool repeats = next < pattern_end && is_suffix(*next);
        if (fits(matcher, at, pattern, next)) {
            if (repeats) return match_repeated(matcher, at, pattern, next, depth);
            at++;
        } else if (!repeats || *next == '+') {
            return NULL;
        }
        pattern = next + repeats;
    }
    return at;
}

/* The item that any match must begin with, if there is plainly one: most places then fail at a
 * glance. */
static const char *first_item(const gr_matcher *matcher, const char *pattern, const char **end) {
    const char *pattern_end = matcher->pattern_end;
    if (pattern < pattern_end && *pattern == '(')
        pattern += pattern + 1 < pattern_end && pattern[1] == ')' ? 2 : 1;
    if (pattern == pattern_end || *pattern == '(' || *pattern == ')' || *pattern == '$')
        return NULL;
    *end = end_of_item(matcher, pattern);
    if (is_special(matcher, pattern)) return NULL;
    return *end < pattern_end && is_suffix(**end) && **end != '+' ? NULL : pattern;
}

/* A rule tries the same few sets on many characters, so its run keeps what it has found of them. */
enum { KEPT_SET_BITS = 4 };

struct gr_kept_set {
    gr_any text;
    unsigned char members[UINT8_MAX + 1];
};

/* NULL for a long set, and for one with a class, which depends on the locale. */
static unsigned char *members_of(gr_context *context, const char *set, size_t length) {
    if (*set != '[' || length > GR_LONGEST_SHORT) return NULL;
    if (!context->sets)
        context->sets =
            gr_alloc(context->task, context->pool, 1 << KEPT_SET_BITS, sizeof *context->sets);
    gr_any text = gr_string(set, length);
    struct gr_kept_set *kept = &context->sets[gr_mix(text.tag, text.bits) >> (64 - KEPT_SET_BITS)];
    if (kept->text.tag == text.tag && kept->text.bits == text.bits) return kept->members;
    if (memchr(set, '%', length)) return NULL;
    *kept = (struct gr_kept_set){.text = text};
    return kept->members;
}

/* As gr_find_match, for a pattern that is only its lead, perhaps with `+`. */
static const char *find_lead(gr_matcher *matcher, const char *lead_end, const char **start) {
    const char *at = *start, *last = matcher->subject.start + matcher->subject.length;
    while (at < last && !is_in_lead(matcher, (unsigned char)*at, lead_end)) at++;
    const char *end = at + (at < last);
    if (lead_end < matcher->pattern_end)
        while (end < last && is_in_lead(matcher, (unsigned char)*end, lead_end)) end++;
    gr_spend(matcher->run, 5 + (size_t)(end - *start));
    matcher->capture_count = 0;
    return at < last ? (*start = at, end) : NULL;
}

const char *gr_find_match(gr_matcher *matcher, const char *pattern, const char **start,
                          const char *not_end, bool is_anchored) {
    const char *item_end = NULL, *item = first_item(matcher, pattern, &item_end);
    matcher->members =
        item ? members_of(matcher->run->context, item, (size_t)(item_end - item)) : NULL;
    matcher->lead = matcher->members ? item : NULL;
    if (matcher->lead && item == pattern && !is_anchored &&
        item_end + (item_end < matcher->pattern_end && *item_end == '+') == matcher->pattern_end)
        return find_lead(matcher, item_end, start);
    const char *last = is_anchored ? *start : matcher->subject.start + matcher->subject.length;
    for (const char *at = *start; at <= last; at++) {
        if (item && !fits(matcher, at, item, item_end)) continue;
        matcher->capture_count = 0;
        const char *end = match(matcher, at, pattern, 0);
        if (end && end != not_end) return *start = at, end;
    }
    gr_spend(matcher->run, (size_t)(last - *start));
    return NULL;
}

gr_any gr_capture(const gr_matcher *matcher, size_t index, const char *start, const char *end) {
    if (index < matcher->capture_count) {
        start = matcher->captures[index].start, end = matcher->captures[index].end;
        if (matcher->captures[index].is_position) return GR_INT(start - matcher->subject.start + 1);
    }
    gr_require(matcher->run, end && (index < matcher->capture_count || !index));
    return gr_string(start, (size_t)(end - start));
}
