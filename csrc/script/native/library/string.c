/* The functions of `string` that need no pattern or format. */
#include <ctype.h>

#include "script/native/library/library.h"

GR_BUILTIN(length) { return gr_one(run, GR_INT(gr_string_length(GR_STRING_ARGUMENT(0)))); }

GR_BUILTIN(sub) {
    return gr_one(run, gr_substring(GR_STRING_ARGUMENT(0), GR_INTEGER_ARGUMENT(1),
                                    GR_OPTIONAL_INTEGER(2, -1)));
}

GR_BUILTIN(bytes) {
    gr_text text = GR_TEXT_ARGUMENT(0);
    int64_t first = GR_OPTIONAL_INTEGER(1, 1);
    uint64_t start = gr_range_start(first, text.length),
             end = gr_range_end(GR_OPTIONAL_INTEGER(2, first), text.length);
    if (start >= end) return gr_no_results(run);
    gr_require(run, end - start < GR_MOST_RESULTS);
    gr_any *codes = gr_room_for_results(run, end - start);
    for (size_t i = start; i < end; i++) codes[i - start] = GR_INT((unsigned char)text.start[i]);
    return gr_results(run, codes, end - start);
}

GR_BUILTIN(characters) {
    char *text = gr_take(run, count + 1);
    for (size_t i = 0; i < count; i++) {
        uint64_t code = (uint64_t)GR_INTEGER_ARGUMENT(i);
        gr_require(run, code <= UINT8_MAX);
        text[i] = (char)code;
    }
    return gr_one(run, gr_string(text, count));
}

static gr_any mapped(gr_run *run, gr_text text, int (*change)(int)) {
    char *copy = gr_take(run, text.length + 1);
    for (size_t i = 0; i < text.length; i++) copy[i] = (char)change((unsigned char)text.start[i]);
    return gr_one(run, gr_string(copy, text.length));
}

GR_BUILTIN(lower) { return mapped(run, GR_TEXT_ARGUMENT(0), tolower); }
GR_BUILTIN(upper) { return mapped(run, GR_TEXT_ARGUMENT(0), toupper); }

GR_BUILTIN(reverse) {
    gr_text text = GR_TEXT_ARGUMENT(0);
    char *copy = gr_take(run, text.length + 1);
    for (size_t i = 0; i < text.length; i++) copy[i] = text.start[text.length - 1 - i];
    return gr_one(run, gr_string(copy, text.length));
}

GR_BUILTIN(repeat) {
    gr_any piece = GR_STRING_ARGUMENT(0),
           separator = GR_ARGUMENT(2).tag ? GR_STRING_ARGUMENT(2) : GR_LITERAL("");
    int64_t times = GR_INTEGER_ARGUMENT(1);
    size_t each = gr_string_length(piece) + gr_string_length(separator);
    if (times <= 0 || !each) return gr_one(run, GR_LITERAL(""));
    if ((uint64_t)times > INT32_MAX / each) gr_give_up(run, GR_TOO_LARGE);
    gr_builder text = {.room = each * (size_t)times + 2 * sizeof piece};
    text.start = gr_take(run, text.room);
    for (int64_t i = 0; i < times; i++) {
        gr_spend(run, 5);
        if (i) gr_append_value(run, &text, separator);
        gr_append_value(run, &text, piece);
    }
    return gr_one(run, gr_built(&text));
}

const gr_builtin gr_string_library[] = {
    {length, NULL, "string.len"},      {sub, NULL, "string.sub"},     {bytes, NULL, "string.byte"},
    {characters, NULL, "string.char"}, {lower, NULL, "string.lower"}, {upper, NULL, "string.upper"},
    {reverse, NULL, "string.reverse"}, {repeat, NULL, "string.rep"},  {NULL, NULL, NULL}};
