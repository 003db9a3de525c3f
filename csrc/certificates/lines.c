#include "certificates/lines.h"

#include <string.h>

enum { BUFFERED = 1 << 16, LONGEST_NUMBER = 24 };

static char *room_for(gr_lines *lines, size_t length) {
    GR_RESERVE(lines->task, &lines->task->scratch, lines->text, length);
    return lines->text.items + lines->text.count;
}

static void put_word(gr_lines *lines, const char *word) {
    size_t length = strlen(word);
    memcpy(room_for(lines, length + 1), word, length + 1);
    lines->text.count += length;
}

static void put_set(gr_lines *lines, const uint64_t *set) {
    size_t digits = (gr_length(set, lines->motions->board->words) + 3) / 4;
    digits += !digits;
    char *next = room_for(lines, 1 + digits);
    lines->text.count += 1 + digits;
    *next++ = ' ';
    while (digits--) *next++ = "0123456789abcdef"[set[digits / 16] >> digits % 16 * 4 & 15];
}

void gr_begin_lemma(gr_lines *lines, const char *name, const uint64_t *set) {
    put_word(lines, name);
    put_set(lines, set);
}

void gr_put_number(gr_lines *lines, char separator, size_t number) {
    char *first = room_for(lines, LONGEST_NUMBER);
    size_t digits = 1;
    for (size_t rest = number; rest >= 10; rest /= 10) digits++;
    lines->text.count += 1 + digits;
    *first = separator;
    for (; digits; number /= 10) first[digits--] = (char)('0' + number % 10);
}

void gr_flush_lines(gr_lines *lines) {
    if (lines->text.count) lines->write(lines->task, lines->text.items, lines->text.count);
    lines->text.count = 0;
}

void gr_end_lemma(gr_lines *lines) {
    put_word(lines, "\n");
    if (lines->text.count >= BUFFERED) gr_flush_lines(lines);
}

static void put_map(gr_lines *lines, size_t number, const uint16_t *map) {
    size_t cells = lines->motions->board->cells;
    gr_cell_set domain = {0};
    for (size_t cell = 0; cell < cells; cell++)
        if (map[cell] != GR_NO_CELL) gr_add(domain, cell);
    put_word(lines, "map");
    gr_put_number(lines, ' ', number);
    put_set(lines, domain);
    for (size_t cell = 0; cell < cells; cell++)
        if (map[cell] != GR_NO_CELL) gr_put_number(lines, ' ', map[cell]);
    gr_work(lines->task, 20 * cells);
    gr_end_lemma(lines);
}

/* Numbers are given in order of first use. Returns whether this is it. */
static bool is_new(gr_lines *lines, uint64_t key, size_t *number) {
    uint32_t known = gr_map_get(&lines->numbers, &key, 1);
    *number = known ? known - 1 : lines->numbers.count;
    return !known && gr_map_put(lines->task, &lines->task->scratch, &lines->numbers, &key, 1,
                                (uint32_t)*number + 1, 0);
}

size_t gr_declare_motion(gr_lines *lines, gr_motion motion) {
    size_t number;
    uint64_t key = (uint64_t)motion.turn << 32 | (uint64_t)motion.before << 16 | motion.after;
    if (!is_new(lines, key, &number)) return number;
    uint16_t map[GR_MOST_CELLS];
    gr_map_of_motion(lines->motions, motion, map);
    put_map(lines, number, map);
    return number;
}

size_t gr_declare_map(gr_lines *lines, const uint16_t *map) {
    size_t number;
    is_new(lines, UINT64_MAX, &number);
    put_map(lines, number, map);
    return number;
}
