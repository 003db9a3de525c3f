/* Making, joining and comparing strings. */
#include <langinfo.h>
#include <stdio.h>

#include "script/native/runtime.h"

enum { LONGEST_NUMERAL = 48, FIRST_ROOM = 64 };

static inline uint64_t load(const char *start, size_t bytes) {
    uint64_t word = 0;
    memcpy(&word, start, bytes);
    return word;
}

/* Overlapping loads take in a string of any short length without reading past it. */
gr_any gr_string(const char *start, size_t length) {
    if (length > GR_LONGEST_SHORT) return GR_ANY(length << 8 | GR_LONG_STRING, start);
    uint64_t kind = GR_SHORT_STRING + length, first = 0;
    if (length >= 8)
        return GR_ANY(load(start, 8) << 8 | kind,
                      load(start + length - 8, 8) >> 8 * (GR_LONGEST_SHORT - length));
    if (length >= 4)
        first = load(start, 4) | load(start + length - 4, 4) << 8 * (length - 4);
    else if (length)
        first = load(start, 1) | load(start + length / 2, 1) << 8 * (length / 2) |
                load(start + length - 1, 1) << 8 * (length - 1);
    return GR_ANY(first << 8 | kind, 0);
}

gr_any gr_copy_string(gr_run *run, const char *start, size_t length) {
    return gr_string(
        length > GR_LONGEST_SHORT ? memcpy(gr_take(run, length), start, length) : start, length);
}

gr_any gr_substring(gr_any string, int64_t first, int64_t last) {
    gr_text text = gr_text_of(&string);
    uint64_t start = gr_range_start(first, text.length), end = gr_range_end(last, text.length);
    return start < end ? gr_string(text.start + start, end - start) : GR_ANY(GR_SHORT_STRING, 0);
}

static gr_any numeral_of(gr_run *run, gr_any number) {
    char numeral[LONGEST_NUMERAL], *end = numeral + sizeof numeral, *start = end;
    if (number.tag == GR_INTEGER) {
        bool is_negative = (int64_t)number.bits < 0;
        uint64_t rest = is_negative ? -number.bits : number.bits;
        do *--start = (char)('0' + rest % 10);
        while (rest /= 10);
        if (is_negative) *--start = '-';
        return gr_copy_string(run, start, (size_t)(end - start));
    }
    if (number.tag != GR_FLOAT) gr_refuse(run, number);
    size_t length = (size_t)snprintf(numeral, sizeof numeral, "%.14g", gr_as_float(number));
    if (strspn(numeral, "-0123456789") == length) {
        numeral[length++] = *nl_langinfo(RADIXCHAR);
        numeral[length++] = '0';
    }
    return gr_copy_string(run, numeral, length);
}

gr_any gr_to_string(gr_run *run, gr_any value) {
    if (GR_IS_STRING(value)) return value;
    if (value.tag == GR_TABLE) return gr_meta_string(run, value);
    if (value.tag > GR_TRUE) return numeral_of(run, value);
    return value.tag == GR_TRUE ? GR_LITERAL("true")
           : value.tag          ? GR_LITERAL("false")
                                : GR_LITERAL("nil");
}

/* May write up to 16 bytes past the string. */
static inline char *put(char *next, gr_any string) {
    if (string.tag & GR_SUBTLE) {
        const char *start = gr_pointer_in(string);
        size_t length = string.tag >> 8;
        for (size_t at = 0; at + 16 < length; at += 16) memcpy(next + at, start + at, 16);
        memcpy(next + length - 16, start + length - 16, 16);
        return next + length;
    }
    memcpy(next, &(uint64_t){string.tag >> 8}, 8);
    memcpy(next + 7, &string.bits, 8);
    return next + (string.tag & GR_LONGEST_SHORT);
}

gr_any gr_concat(gr_run *run, const gr_any *values, size_t count) {
    size_t most = sizeof(gr_any);
    for (size_t i = 0; i < count; i++) {
        if (GR_UNLIKELY(values[i].tag == GR_TABLE)) return gr_meta_concat(run, values, count);
        most += GR_IS_STRING(values[i]) ? gr_string_length(values[i]) : LONGEST_NUMERAL;
    }
    char *start = gr_take(run, most), *next = start;
    gr_spend(run, most / 8);
    for (size_t i = 0; i < count; i++)
        next = put(next, GR_IS_STRING(values[i]) ? values[i] : numeral_of(run, values[i]));
    return gr_string(start, (size_t)(next - start));
}

static const char *terminated(gr_run *run, gr_text text) {
    gr_require(run, !memchr(text.start, 0, text.length));
    char *copy = memcpy(gr_take(run, text.length + 1), text.start, text.length);
    copy[text.length] = 0;
    return copy;
}

int gr_compare_bytes(gr_any a, gr_any b) {
    if (!((a.tag | b.tag) & GR_SUBTLE) && a.tag >> 8 != b.tag >> 8)
        return __builtin_bswap64(a.tag >> 8) < __builtin_bswap64(b.tag >> 8) ? -1 : 1;
    gr_text x = gr_text_of(&a), y = gr_text_of(&b);
    int order = memcmp(x.start, y.start, x.length < y.length ? x.length : y.length);
    return order ? order : (x.length > y.length) - (x.length < y.length);
}

int gr_compare_strings(gr_run *run, gr_any a, gr_any b) {
    gr_spend(run, gr_string_length(a) / 8);
    if (run->context->collates_by_bytes) return gr_compare_bytes(a, b);
    return strcoll(terminated(run, gr_text_of(&a)), terminated(run, gr_text_of(&b)));
}

static inline void reserve(gr_run *run, gr_builder *builder, size_t more) {
    if (GR_LIKELY(more + sizeof(gr_any) <= builder->room - builder->length)) return;
    builder->room = 2 * builder->room + more + FIRST_ROOM;
    gr_spend(run, builder->room / 8);
    char *start = gr_take(run, builder->room);
    builder->start = builder->length ? memcpy(start, builder->start, builder->length) : start;
}

void gr_append(gr_run *run, gr_builder *builder, const char *start, size_t length) {
    if (!length) return;
    reserve(run, builder, length);
    memcpy(builder->start + builder->length, start, length);
    builder->length += length;
}

void gr_append_value(gr_run *run, gr_builder *builder, gr_any value) {
    if (!GR_IS_STRING(value)) value = numeral_of(run, value);
    reserve(run, builder, gr_string_length(value));
    builder->length = (size_t)(put(builder->start + builder->length, value) - builder->start);
}
