/* The functions of `utf8`. Releases of Lua 5.4 differ over text that is not valid, so that is left
 * to Lua. */
#include "script/native/library/library.h"

enum { LAST_CODE = 0x10ffff };

static bool continues(gr_text text, size_t place) {
    return place < text.length && (text.start[place] & 0xc0) == 0x80;
}

static size_t bytes_for(uint64_t code) {
    return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

/* The character that begins at `*place`, which moves past it. */
static gr_any take_code(gr_run *run, gr_text text, size_t *place) {
    size_t start = (*place)++, length = 1;
    uint64_t first = (unsigned char)text.start[start], code = first;
    gr_spend(run, 2);
    if (first >= 0x80) {
        length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
        gr_require(run, first >= 0xc0 && first < 0xf8);
        code &= 0x7fU >> length;
    }
    for (; continues(text, *place); ++*place) code = code << 6 | (text.start[*place] & 0x3f);
    gr_require(run, *place - start == length && bytes_for(code) == length && code <= LAST_CODE &&
                        (code < 0xd800 || code > 0xdfff));
    return GR_INT(code);
}

/* An index that may count from the end, as one from the start. It is 0 if it lies before that. */
static uint64_t from_start(int64_t index, gr_text text) {
    return index >= 0 ? (uint64_t)index : gr_range_end(index, text.length);
}

GR_BUILTIN(characters) {
    gr_builder text = {0};
    for (size_t i = 0; i < count; i++) {
        uint64_t code = (uint64_t)GR_INTEGER_ARGUMENT(i);
        gr_require(run, code <= LAST_CODE);
        char bytes[4];
        size_t length = bytes_for(code);
        for (size_t at = length - 1; at > 0; at--, code >>= 6)
            bytes[at] = (char)(0x80 | (code & 0x3f));
        bytes[0] = (char)(length == 1 ? code : 0xff00U >> length | code);
        gr_append(run, &text, bytes, length);
    }
    return gr_one(run, gr_built(&text));
}

GR_BUILTIN(length) {
    gr_text text = GR_TEXT_ARGUMENT(0);
    size_t place = from_start(GR_OPTIONAL_INTEGER(1, 1), text) - 1, found = 0,
           end = from_start(GR_OPTIONAL_INTEGER(2, -1), text);
    gr_require(run, place <= text.length && end <= text.length);
    for (; place < end; found++) take_code(run, text, &place);
    return gr_one(run, GR_INT(found));
}

GR_BUILTIN(code_points) {
    gr_text text = GR_TEXT_ARGUMENT(0);
    size_t first = from_start(GR_OPTIONAL_INTEGER(1, 1), text), found = 0,
           end = from_start(GR_OPTIONAL_INTEGER(2, (int64_t)first), text);
    gr_require(run, first >= 1 && end <= text.length);
    if (first > end) return gr_no_results(run);
    gr_require(run, end - first < GR_MOST_RESULTS);
    gr_any *codes = gr_room_for_results(run, end - first + 1);
    for (size_t place = first - 1; place < end;) codes[found++] = take_code(run, text, &place);
    return gr_results(run, codes, found);
}

GR_BUILTIN(offset) {
    gr_text text = GR_TEXT_ARGUMENT(0);
    int64_t steps = GR_INTEGER_ARGUMENT(1), usual = steps >= 0 ? 1 : (int64_t)text.length + 1;
    size_t place = from_start(GR_OPTIONAL_INTEGER(2, usual), text) - 1;
    gr_require(run, place <= text.length && (!steps || !continues(text, place)));
    gr_spend(run, text.length / 8);
    for (steps -= steps > 0; steps > 0 && place < text.length; steps--)
        for (place++; continues(text, place);) place++;
    for (; steps < 0 && place > 0; steps++)
        for (place--; place > 0 && continues(text, place);) place--;
    while (place > 0 && continues(text, place)) place--;
    return gr_one(run, steps ? GR_NONE : GR_INT(place + 1));
}

GR_BUILTIN(next_code) {
    gr_text text = GR_TEXT_ARGUMENT(0);
    size_t place = (size_t)GR_INTEGER_ARGUMENT(1);
    gr_require(run, place <= text.length && (place || !continues(text, 0)));
    while (continues(text, place)) place++;
    if (place == text.length) return gr_no_results(run);
    gr_any start = GR_INT(place + 1), code = take_code(run, text, &place);
    return gr_give_back(run, (gr_any[]){start, code}, 2);
}

GR_BUILTIN(codes) {
    static const gr_builtin step = {next_code, NULL, NULL};
    gr_any string = GR_STRING_ARGUMENT(0);
    gr_require(run, !continues(gr_text_of(&string), 0));
    return gr_give_back(run, (gr_any[]){GR_ANY(GR_FUNCTION, &step), string, GR_INT(0)}, 3);
}

const gr_builtin gr_utf8_library[] = {
    {characters, NULL, "utf8.char"},       {length, NULL, "utf8.len"},
    {code_points, NULL, "utf8.codepoint"}, {offset, NULL, "utf8.offset"},
    {codes, NULL, "utf8.codes"},           {NULL, NULL, NULL}};
