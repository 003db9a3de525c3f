/* Checks a certificate about a tiling, a graph, a poset, a placement game or a staircase. The
 * format and its lemmas are in docs/appendix/certificate-format.md. This file needs nothing else:
 *
 *     cc -O2 checker.c -o checker && ./checker < FILE
 *
 * All these games are played on numbered cells. A move needs some cells to be free, and takes those
 * and perhaps more. A position is the set of its free cells. The checker keeps a table of the sets
 * whose Grundy values are proved. Each line of a proof adds one, and may use only earlier ones. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CELLS = 4096, MOST_POSITIONS = 4096, MOST_NUMBER = INT32_MAX, UNKNOWN = -1 };
typedef uint64_t bits;
typedef bits cell_set[MOST_CELLS / 64]; /* only the first `words` count */
typedef enum { TILING, STAIRCASE, NODE_KAYLES, ARC_KAYLES, POSET, PLACEMENT, KINDS } game_kind;

typedef struct {
    void *items;
    size_t count, bytes;
} list;

typedef struct {
    const char *name;
    size_t cell;
} named_cell;

typedef struct {
    FILE *file;
    void *host;
    long line, first_line; /* the one in hand, and the first of the statement */
    list text;             /* the line in hand */
    char *rest;            /* what is unread of it */
    list statement;        /* the lines from the rules to the conclusion, as they were read */
    game_kind kind;
    size_t cells, words;
    cell_set start;
    size_t height, width;  /* of a tiling's board; `height` is a staircase's too */
    list row_starts;       /* of a staircase: the first cell of each row, and one more */
    list name_text, names; /* of the other games: the line `cells`, and named_cells in order */
    list moves;            /* each is the number `words`, the set needed, and the set taken */
    list maps;             /* each has an int16_t for each cell: its image, or UNKNOWN */
    list table, old_table; /* each slot is a value plus one, or else 0, and a set */
    size_t proved;
    list positions, legal, unjoined, seen;
} checker;

/* From the program that this is part of: realloc that does not return if it fails, a chance to
 * stop after some work, and the end of a check that has found a fault. */
static void *host_resize(void *host, void *block, size_t bytes);
static void host_attend(void *host, size_t work);
static _Noreturn void host_refuse(void *host, const char *fault);

static _Noreturn void refuse(checker *c, const char *format, ...) {
    char fault[200];
    int length = snprintf(fault, sizeof fault, "line %ld: ", c->line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault + length, sizeof fault - (size_t)length, format, arguments);
    va_end(arguments);
    host_refuse(c->host, fault);
}

#define REQUIRE(holds, ...) ((holds) ? (void)0 : refuse(c, __VA_ARGS__))
#define ITEMS(type, of) ((type *)(of).items)

/* Adds zeroed items to a list, which may move, and returns the first of them. */
static void *extend(checker *c, list *to, size_t count, size_t size) {
    size_t needed = (to->count + count) * size;
    if (needed >= to->bytes) {
        to->items = host_resize(c->host, to->items, to->bytes + needed + 1);
        to->bytes += needed + 1;
    }
    to->count += count;
    return memset(ITEMS(char, *to) + needed - count * size, 0, count * size);
}

static void *renew(checker *c, list *to, size_t count, size_t size) {
    to->count = 0;
    return extend(c, to, count, size);
}

/* ---- Sets ---- */

#define EACH_WORD(i) for (size_t i = 0, words = c->words; (i) < words; (i)++)
#define EACH_CELL(cell, set)                                                                       \
    for (size_t cell = next_in(c, set, 0); (cell) < c->cells; (cell) = next_in(c, set, (cell) + 1))

static bool has(const bits *set, size_t cell) { return set[cell / 64] >> cell % 64 & 1; }
static void add(bits *set, size_t cell) { set[cell / 64] |= (bits)1 << cell % 64; }
static void clear(checker *c, bits *set) { EACH_WORD(i) set[i] = 0; }

static size_t next_in(checker *c, const bits *set, size_t cell) {
    while (cell < c->cells && !has(set, cell)) cell += set[cell / 64] ? 1 : 64 - cell % 64;
    return cell;
}

static bool is_within(checker *c, const bits *part, const bits *whole) {
    EACH_WORD(i) if (part[i] & ~whole[i]) return false;
    return true;
}

static bool meet(checker *c, const bits *a, const bits *b) {
    EACH_WORD(i) if (a[i] & b[i]) return true;
    return false;
}

/* As numbers. */
static int compare_sets(size_t words, const bits *a, const bits *b) {
    while (words--)
        if (a[words] != b[words]) return a[words] < b[words] ? -1 : 1;
    return 0;
}

/* ---- Reading ---- */

/* Reads a line, with single spaces between its words. Returns false at the end of the file. */
static bool read_line(checker *c) {
    size_t length = 0;
    int byte = 0;
    c->line++;
    for (bool is_apart = false; byte != EOF && byte != '\n';) {
        if (length + 3 > c->text.count) extend(c, &c->text, 1000, 1);
        host_attend(c->host, 5);
        byte = getc(c->file);
        bool is_space = byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n' || byte == EOF;
        REQUIRE(is_space || (byte > ' ' && byte <= '~'), "byte %d is not plain text", byte);
        if (!is_space && is_apart && length) ITEMS(char, c->text)[length++] = ' ';
        if (!is_space) ITEMS(char, c->text)[length++] = (char)byte;
        is_apart = is_space;
    }
    c->rest = c->text.items;
    c->rest[length] = 0;
    return length || byte != EOF;
}

static void read_words(checker *c) {
    do REQUIRE(read_line(c), "the file ends before the proof does");
    while (!*c->rest);
}

/* Makes a line of the statement the one in hand, and returns the next. */
static const char *reread(checker *c, const char *line) {
    size_t length = strcspn(line, "\n");
    host_attend(c->host, length + c->moves.count);
    c->rest = memcpy(renew(c, &c->text, length + 1, 1), line, length);
    return line + length + 1;
}

/* The next word of the line, which is empty if there is none. */
static char *word(checker *c) {
    char *found = c->rest;
    while (*c->rest && *c->rest != ' ') c->rest++;
    if (*c->rest) *c->rest++ = 0;
    return found;
}

/* Reads the next word if it is this one. */
static bool accept_word(checker *c, const char *wanted) {
    size_t length = strlen(wanted);
    return !strncmp(c->rest, wanted, length) && c->rest[length] <= ' ' && word(c);
}

static void end_line(checker *c) { REQUIRE(!*c->rest, "unexpected `%.40s`", c->rest); }

/* Reads a number below `bound`, and the `separator` after it unless the line ends there. */
static size_t number(checker *c, size_t bound, char separator) {
    uint64_t found = 0;
    const char *start = c->rest;
    for (; *c->rest >= '0' && *c->rest <= '9' && found < bound; c->rest++)
        found = 10 * found + (uint64_t)(*c->rest - '0');
    REQUIRE(c->rest > start && found < bound && (!*c->rest || *c->rest++ == separator),
            "expected a number below %zu, not `%.40s`", bound, start);
    return (size_t)found;
}

static void read_set(checker *c, bits *set) {
    const char *digits = word(c);
    size_t length = strlen(digits);
    REQUIRE(length && length <= 16 * c->words && strspn(digits, "0123456789abcdef") == length,
            "`%.40s` is no set of cells", digits);
    clear(c, set);
    for (size_t place = 0; length--; place += 4)
        set[place / 64] |= (bits)(digits[length] - (digits[length] > '9' ? 'a' - 10 : '0'))
                           << place % 64;
    REQUIRE(c->cells == 64 * c->words || !(set[c->words - 1] >> c->cells % 64),
            "the set has a cell that the game has not");
}

/* ---- From the statement to the moves ---- */

static size_t move_bytes(checker *c) { return (1 + 2 * c->words) * sizeof(bits); }
static bits *move_at(checker *c, size_t n) {
    return ITEMS(bits, c->moves) + n * (1 + 2 * c->words);
}
static bits *needs(checker *c, size_t move) { return move_at(c, move) + 1; }
static bits *takes(checker *c, size_t move) { return move_at(c, move) + 1 + c->words; }

static size_t new_move(checker *c) {
    host_attend(c->host, 10 * c->words);
    *(bits *)extend(c, &c->moves, 1, move_bytes(c)) = c->words;
    return c->moves.count - 1;
}

static void add_need(checker *c, size_t move, size_t cell) {
    add(needs(c, move), cell), add(takes(c, move), cell);
}

static int compare_moves(const void *a, const void *b) {
    const bits *x = a, *y = b;
    int order = compare_sets(*x, x + 1, y + 1);
    return order ? order : compare_sets(*x, x + 1 + *x, y + 1 + *x);
}

static void set_cells(checker *c, size_t cells) {
    REQUIRE(cells <= MOST_CELLS, "there are more than %d cells", MOST_CELLS);
    c->cells = cells, c->words = cells ? (cells + 63) / 64 : 1;
    clear(c, c->start);
}

/* Checks a drawing such as "..#|...", and returns its width. */
static size_t width_of(checker *c, const char *drawing) {
    size_t width = strcspn(drawing, "|"), length = strlen(drawing);
    bool is_sound = !length || (width && length % (width + 1) == width);
    for (size_t i = 0; i < length && is_sound; i++)
        is_sound = strchr(i % (width + 1) == width ? "|" : ".#", drawing[i]);
    REQUIRE(is_sound && length < 2 * MOST_CELLS, "`%.40s` is no drawing", drawing);
    return width;
}

static void read_board(checker *c) {
    const char *drawing = word(c);
    c->width = width_of(c, drawing);
    c->height = c->width ? (strlen(drawing) + 1) / (c->width + 1) : 0;
    set_cells(c, c->height * c->width);
    for (size_t cell = 0; cell < c->cells; cell++)
        if (drawing[cell + cell / c->width] == '.') add(c->start, cell);
}

/* A move for each of the eight ways to turn and flip a piece, with its first cell on each cell. */
static void read_piece(checker *c) {
    const char *drawing = word(c);
    long stride = (long)width_of(c, drawing) + 1, first = (long)strcspn(drawing, "#");
    REQUIRE(drawing[first], "a piece has no cell");
    for (size_t way = 0; way < 8 * c->cells; way++) {
        size_t move = new_move(c), anchor = way / 8;
        bool fits = true;
        for (long at = first; drawing[at] && fits; at++) {
            if (drawing[at] != '#') continue;
            long down = at / stride - first / stride, across = at % stride - first % stride;
            long row = (long)(anchor / c->width) + (way & 1 ? -1 : 1) * (way & 4 ? across : down);
            long column =
                (long)(anchor % c->width) + (way & 2 ? -1 : 1) * (way & 4 ? down : across);
            fits = row >= 0 && column >= 0 && row < (long)c->height && column < (long)c->width;
            if (fits) add_need(c, move, (size_t)row * c->width + (size_t)column);
        }
        c->moves.count -= !fits;
    }
}

static void read_staircase(checker *c) {
    size_t *starts = renew(c, &c->row_starts, MOST_CELLS + 1, sizeof *starts), row = 0;
    for (size_t length = MOST_CELLS; *c->rest && row < MOST_CELLS; row++) {
        length = number(c, length + 1, ' ');
        starts[row + 1] = starts[row] + length;
    }
    set_cells(c, starts[c->height = row]);
    for (row = 0; row < c->height; row++)
        for (size_t cell = starts[row]; cell < starts[row + 1]; cell++) {
            size_t move = new_move(c), column = cell - starts[row];
            add(c->start, cell), add_need(c, move, cell);
            for (size_t below = row; below < c->height; below++)
                for (size_t at = starts[below] + column; at < starts[below + 1]; at++)
                    add(takes(c, move), at);
        }
}

/* No move may take a poisoned cell. Its row and column count from 1. */
static void read_poison(checker *c) {
    size_t row = number(c, MOST_NUMBER, ' '), column = number(c, MOST_NUMBER, ' '), kept = 0;
    const size_t *starts = c->row_starts.items;
    REQUIRE(row && column, "rows and columns count from 1");
    if (row > c->height || column > starts[row] - starts[row - 1]) return;
    for (size_t move = 0; move < c->moves.count; move++)
        if (!has(takes(c, move), starts[row - 1] + column - 1))
            memmove(move_at(c, kept++), move_at(c, move), move_bytes(c));
    c->moves.count = kept;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const named_cell *)a)->name, ((const named_cell *)b)->name);
}

static void read_names(checker *c) {
    REQUIRE(accept_word(c, "cells"), "expected `cells`");
    size_t size = strlen(c->rest) + 1, count = 0;
    c->rest = memcpy(renew(c, &c->name_text, size, 1), c->rest, size);
    named_cell *names = renew(c, &c->names, MOST_CELLS + 1, sizeof *names);
    for (; *c->rest && count <= MOST_CELLS; count++) names[count] = (named_cell){word(c), count};
    set_cells(c, count);
    qsort(names, count, sizeof *names, compare_names);
    for (size_t cell = 0; cell < count; cell++) {
        REQUIRE(!cell || compare_names(names + cell - 1, names + cell), "two cells share a name");
        if (c->kind == NODE_KAYLES || c->kind == POSET) add_need(c, new_move(c), cell);
    }
}

static size_t read_cell(checker *c) {
    named_cell wanted = {word(c), 0};
    named_cell *found = bsearch(&wanted, c->names.items, c->cells, sizeof wanted, compare_names);
    REQUIRE(found, "no cell is named `%.40s`", wanted.name);
    return found->cell;
}

static void read_rule(checker *c) {
    if (c->kind == TILING && accept_word(c, "piece")) {
        read_piece(c);
    } else if (c->kind == STAIRCASE && accept_word(c, "poison")) {
        read_poison(c);
    } else if (c->kind == NODE_KAYLES && accept_word(c, "edge")) {
        size_t a = read_cell(c), b = read_cell(c);
        add(takes(c, a), b), add(takes(c, b), a);
    } else if (c->kind == ARC_KAYLES && accept_word(c, "edge")) {
        size_t move = new_move(c);
        for (int end = 0; end < 2; end++) add_need(c, move, read_cell(c));
    } else if (c->kind == POSET && accept_word(c, "below")) {
        size_t low = read_cell(c);
        add(takes(c, low), read_cell(c));
    } else if (c->kind == PLACEMENT && accept_word(c, "move")) {
        size_t move = new_move(c);
        do add_need(c, move, read_cell(c));
        while (*c->rest && !accept_word(c, "takes"));
        while (*c->rest) add(takes(c, move), read_cell(c));
    }
    end_line(c);
}

/* Warshall's algorithm. */
static void close_order(checker *c) {
    for (size_t middle = 0; middle < c->cells; middle++)
        for (size_t low = 0; low < c->cells; low++) {
            if (low == middle || !has(takes(c, low), middle)) continue;
            REQUIRE(!has(takes(c, middle), low), "the order has a cycle");
            host_attend(c->host, c->words);
            EACH_WORD(i) takes(c, low)[i] |= takes(c, middle)[i];
        }
}

typedef struct {
    const char *text;
    long line;
    bool cancels; /* against an equal one */
} stated_position;

/* Starts afresh with the cells and the moves of one position. `rules_end` is the first position. */
static void set_up(checker *c, const stated_position *position, const char *rules_end) {
    const char *line = c->statement.items;
    long line_in_file = c->line, line_number = c->first_line;
    c->moves.count = c->maps.count = c->table.count = c->proved = 0;
    if (c->kind > STAIRCASE) {
        while (*line == '\n') line++, line_number++;
        c->line = line_number++, line = reread(c, line);
        read_names(c);
    }
    c->line = position->line, reread(c, position->text), word(c);
    if (c->kind == TILING) read_board(c);
    if (c->kind == STAIRCASE) read_staircase(c);
    while (c->kind > STAIRCASE && *c->rest) add(c->start, read_cell(c));
    end_line(c);
    for (c->line = line_number; line < rules_end; c->line++) line = reread(c, line), read_rule(c);
    if (c->kind == POSET) close_order(c);

    size_t kept = 0;
    if (c->moves.count) qsort(c->moves.items, c->moves.count, move_bytes(c), compare_moves);
    for (size_t move = 0; move < c->moves.count; move++)
        if (!kept || compare_moves(move_at(c, kept - 1), move_at(c, move)))
            memmove(move_at(c, kept++), move_at(c, move), move_bytes(c));
    c->moves.count = kept;
    renew(c, &c->legal, kept, sizeof(size_t)), renew(c, &c->unjoined, kept, sizeof(size_t));
    extend(c, &c->table, 2, (1 + c->words) * sizeof(bits));
    c->line = line_in_file;
}

/* ---- What is proved ---- */

static inline bits hash_of(checker *c, const bits *set) {
    bits hash = 0;
    EACH_WORD(i) hash = (hash ^ set[i]) * 0x9e3779b97f4a7c15U, hash ^= hash >> 32;
    return hash * 0xd6e8feb86659fd93U >> 24;
}

/* The number of slots is a power of two. */
static inline bits *slot_at(checker *c, bits hash) {
    return ITEMS(bits, c->table) + (hash & (c->table.count - 1)) * (1 + c->words);
}

/* The slot of a set, or the empty one where it belongs. */
static inline bits *slot_of(checker *c, const bits *set) {
    for (bits hash = hash_of(c, set);; hash++) {
        bits *slot = slot_at(c, hash);
        if (!*slot || !compare_sets(c->words, slot + 1, set)) return slot;
    }
}

static void record(checker *c, const bits *set, long value) {
    size_t size = (1 + c->words) * sizeof(bits);
    if (2 * ++c->proved > c->table.count) {
        list old = c->table;
        c->table = c->old_table;
        renew(c, &c->table, 2 * old.count, size);
        for (bits *slot = old.items; old.count--; slot += 1 + c->words)
            if (*slot) memcpy(slot_of(c, slot + 1), slot, size);
        c->old_table = (list){host_resize(c->host, old.items, 1), 0, 1};
    }
    bits *slot = slot_of(c, set);
    *slot = (bits)value + 1;
    memcpy(slot + 1, set, size - sizeof *slot);
}

static void list_legal(checker *c, const bits *set) {
    c->legal.count = 0;
    host_attend(c->host, c->moves.count);
    for (size_t move = 0; move < c->moves.count; move++)
        if (is_within(c, needs(c, move), set)) ITEMS(size_t, c->legal)[c->legal.count++] = move;
}

/* The value of a set whose legal moves are among those listed, or UNKNOWN.
 *
 * The lemma of parts: a cell that no legal move needs can be ignored. Join two of the others if a
 * legal move takes both. Each move then lies in one connected part and leaves the others as they
 * are, so the position is the sum of the parts, and its value is the XOR of theirs. */
static long value_of(checker *c, const bits *set) {
    long sum = (long)*slot_of(c, set) - 1;
    if (sum != UNKNOWN) return sum;
    size_t *unjoined = c->unjoined.items, count = 0;
    cell_set needed, part;
    clear(c, needed);
    for (size_t n = 0; n < c->legal.count; n++) {
        size_t move = ITEMS(size_t, c->legal)[n];
        if (!is_within(c, needs(c, move), set)) continue;
        unjoined[count++] = move;
        EACH_WORD(i) needed[i] |= needs(c, move)[i];
    }
    for (sum = 0; count;) {
        EACH_WORD(i) part[i] = needs(c, unjoined[0])[i];
        for (size_t before = 0; count != before;) {
            host_attend(c->host, 10 * count);
            before = count, count = 0;
            for (size_t n = 0; n < before; n++)
                if (meet(c, takes(c, unjoined[n]), part))
                    EACH_WORD(i) part[i] |= takes(c, unjoined[n])[i] & needed[i];
                else
                    unjoined[count++] = unjoined[n];
        }
        long value = (long)*slot_of(c, part) - 1;
        if (value == UNKNOWN) return UNKNOWN;
        sum ^= value;
    }
    return sum;
}

/* Plays a move, which must be legal. `left` may be `set`. */
static void play(checker *c, const bits *set, size_t move, bits *left) {
    REQUIRE(is_within(c, needs(c, move), set), "move %zu is not legal there", move);
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): `words` does not change
    EACH_WORD(i) left[i] = set[i] & ~takes(c, move)[i];
}

/* ---- The lemmas ---- */

/* value SET VALUE MOVE:REPLY...: no option has the value, and each smaller value is some option's.
 * An option after which a reply leaves the value cannot have that value itself. */
static long check_value(checker *c, const bits *set) {
    long value = (long)number(c, c->legal.count + 1, ' ');
    bool *seen = renew(c, &c->seen, (size_t)value, sizeof *seen);
    size_t answered = *c->rest ? number(c, c->moves.count, ':') : SIZE_MAX;
    cell_set left;
    for (size_t n = 0; n < c->legal.count && answered == SIZE_MAX; n++) { /* only for speed */
        EACH_WORD(i) left[i] = set[i] & ~takes(c, ITEMS(size_t, c->legal)[n])[i];
        const bits *slot = slot_at(c, hash_of(c, left));
        __builtin_prefetch(slot), __builtin_prefetch(slot + 2 * c->words + 1);
    }
    for (size_t n = 0; n < c->legal.count; n++) {
        size_t move = ITEMS(size_t, c->legal)[n];
        play(c, set, move, left);
        if (move == answered) {
            play(c, left, number(c, c->moves.count, ' '), left);
            REQUIRE(value_of(c, left) == value,
                    "the reply to move %zu is not proved to restore the value", move);
            answered = *c->rest ? number(c, c->moves.count, ':') : SIZE_MAX;
            continue;
        }
        long found = value_of(c, left);
        REQUIRE(found != UNKNOWN, "move %zu has no reply, and no value is proved for it", move);
        REQUIRE(found != value, "move %zu leaves the same value", move);
        if (found < value) seen[found] = true;
    }
    REQUIRE(answered == SIZE_MAX, "move %zu is not legal, or is out of order", answered);
    for (long less = 0; less < value; less++)
        REQUIRE(seen[less], "no move is proved to leave the value %ld", less);
    return value;
}

/* The image of those cells of a set that have one. Returns whether all have. */
static bool apply(checker *c, const int16_t *map, const bits *set, bits *image) {
    bool is_whole = true;
    clear(c, image);
    EACH_CELL(cell, set) {
        is_whole &= map[cell] != UNKNOWN;
        if (map[cell] != UNKNOWN) add(image, (size_t)map[cell]);
    }
    return is_whole;
}

/* Each move that needs only cells with images must have a counterpart, which needs those images
 * and which, of all the images, takes just those of the cells that the move takes. */
static void check_counterparts(checker *c, const int16_t *map, const bits *images) {
    cell_set needed, taken, theirs;
    for (size_t move = 0; move < c->moves.count; move++) {
        host_attend(c->host, 100 * c->words);
        if (!apply(c, map, needs(c, move), needed)) continue;
        apply(c, map, takes(c, move), taken);
        size_t other = 0;
        for (size_t step = (size_t)1 << 31; step; step /= 2)
            if (other + step <= c->moves.count &&
                compare_sets(c->words, needs(c, other + step - 1), needed) < 0)
                other += step;
        for (;; other++) {
            REQUIRE(other < c->moves.count && !compare_sets(c->words, needs(c, other), needed),
                    "the map is no symmetry: move %zu has no counterpart", move);
            host_attend(c->host, c->words);
            EACH_WORD(i) theirs[i] = takes(c, other)[i] & images[i];
            if (!compare_sets(c->words, theirs, taken)) break;
        }
    }
}

static int16_t *map_at(checker *c, size_t n) { return ITEMS(int16_t, c->maps) + n * c->cells; }

/* map NUMBER SET IMAGE...: a one-to-one map of the cells of a set, under which moves correspond
 * both ways. Any subset is then the same game as its image. */
static void check_map(checker *c) {
    size_t n = number(c, c->maps.count + 1, ' ');
    if (n == c->maps.count) extend(c, &c->maps, 1, c->cells * sizeof(int16_t));
    int16_t *map = map_at(c, n), inverse[MOST_CELLS];
    cell_set domain, images;
    read_set(c, domain), clear(c, images);
    for (size_t cell = 0; cell < c->cells; cell++) map[cell] = inverse[cell] = UNKNOWN;
    EACH_CELL(cell, domain) {
        size_t image = number(c, c->cells, ' ');
        REQUIRE(!has(images, image), "two cells have the image %zu", image);
        map[cell] = (int16_t)image, inverse[image] = (int16_t)cell, add(images, image);
    }
    check_counterparts(c, map, images), check_counterparts(c, inverse, domain);
}

/* Reads the number of a map, which must cover a set. */
static const int16_t *read_image(checker *c, const bits *set, bits *image) {
    const int16_t *map = map_at(c, number(c, c->maps.count, ' '));
    REQUIRE(apply(c, map, set, image), "the map does not cover the set");
    return map;
}

/* same SET MAP: the set has the value of its image. */
static long check_same(checker *c, const bits *set) {
    cell_set image;
    read_image(c, set, image);
    return (long)*slot_of(c, image) - 1;
}

/* mirror SET MAP: the map swaps the cells of the set in pairs, and no move takes a cell that its
 * counterpart needs. The second player answers each move so, and restores the symmetry. */
static long check_mirror(checker *c, const bits *set) {
    cell_set image;
    const int16_t *map = read_image(c, set, image);
    REQUIRE(is_within(c, image, set), "the map does not keep the set");
    EACH_CELL(cell, set) REQUIRE(map[map[cell]] == (int)cell, "the map does not swap in pairs");
    for (size_t n = 0; n < c->legal.count; n++) {
        size_t move = ITEMS(size_t, c->legal)[n];
        host_attend(c->host, 100 * c->words);
        apply(c, map, needs(c, move), image);
        REQUIRE(!meet(c, takes(c, move), image), "move %zu spoils its own counterpart", move);
    }
    return 0;
}

/* root SET MOVE: the move needs one cell and takes the whole set, and no other takes that cell. So
 * whatever is played first, there is an option of value 0, and every other value rises by one. */
static long check_root(checker *c, const bits *set) {
    size_t root = number(c, c->moves.count, ' '), cell = next_in(c, needs(c, root), 0);
    cell_set rest;
    play(c, set, root, rest);
    REQUIRE(next_in(c, rest, 0) >= c->cells && next_in(c, needs(c, root), cell + 1) >= c->cells,
            "the move must need one cell and take all");
    for (size_t n = 0; n < c->legal.count; n++) {
        size_t move = ITEMS(size_t, c->legal)[n];
        REQUIRE(move == root || !has(takes(c, move), cell), "move %zu takes the root too", move);
    }
    EACH_WORD(i) rest[i] = set[i] & ~needs(c, root)[i];
    long value = value_of(c, rest);
    return value == UNKNOWN ? UNKNOWN : value + 1;
}

/* Checks the lines up to `end`, which may name a move. Returns the value of the position that is
 * set up, or with a move that of the position after it. */
static long check_proof(checker *c, size_t *moves_made) {
    static const char *const names[] = {"value", "same", "mirror", "root"};
    static long (*const lemmas[])(checker *, const bits *) = {check_value, check_same, check_mirror,
                                                              check_root};
    for (read_words(c); !accept_word(c, "end"); end_line(c), read_words(c)) {
        if (accept_word(c, "map")) {
            check_map(c);
            continue;
        }
        size_t lemma = 0;
        while (lemma < 4 && !accept_word(c, names[lemma])) lemma++;
        REQUIRE(lemma < 4, "expected a lemma or `end`, not `%.40s`", c->rest);
        cell_set set;
        read_set(c, set);
        if (lemmas[lemma] != check_same) list_legal(c, set);
        long value = lemmas[lemma](c, set);
        REQUIRE(value != UNKNOWN, "the value that this relies on is not proved");
        record(c, set, value);
    }
    list_legal(c, c->start);
    if (*c->rest) play(c, c->start, number(c, c->moves.count, ' '), c->start), ++*moves_made;
    end_line(c);
    long value = value_of(c, c->start);
    REQUIRE(value != UNKNOWN, "no value is proved for the position");
    return value;
}

/* ---- The whole ---- */

/* Reads up to the conclusion, and lists the positions. Equal ones cancel in pairs, as any game
 * does. */
static void read_statement(checker *c) {
    c->first_line = c->line + 1;
    do {
        REQUIRE(read_line(c), "the file ends before the conclusion");
        size_t length = strlen(c->rest);
        ((char *)memcpy(extend(c, &c->statement, length + 1, 1), c->rest, length))[length] = '\n';
    } while (!accept_word(c, "claim"));
    extend(c, &c->statement, 1, 1);

    stated_position *positions = renew(c, &c->positions, MOST_POSITIONS, sizeof *positions);
    const char *line = c->statement.items;
    size_t count = 0;
    for (c->line = c->first_line;; c->line++) {
        const char *next = reread(c, line);
        if (accept_word(c, "claim")) break;
        if (accept_word(c, "position")) {
            REQUIRE(count < MOST_POSITIONS, "there are more than %d positions", MOST_POSITIONS);
            stated_position *added = &positions[count++];
            *added = (stated_position){line, c->line, false};
            for (stated_position *old = positions; old < added && !added->cancels; old++)
                if (!old->cancels && !strncmp(old->text, line, (size_t)(next - line)))
                    old->cancels = added->cancels = true;
        } else if (count) {
            end_line(c);
        }
        line = next;
    }
    REQUIRE(count, "there is no position");
    c->positions.count = count;
}

/* Checks all that follows the line `game NAME`, and returns only if the conclusion is proved. */
static void check_certificate(checker *c, const char *game) {
    static const char *const kinds[] = {"tiling",     "staircase", "node_kayles",
                                        "arc_kayles", "poset",     "placement"};
    while (c->kind < KINDS && strcmp(game, kinds[c->kind]) != 0) c->kind++;
    REQUIRE(c->kind < KINDS, "`%.40s` is no game that this checker knows", game);
    read_statement(c);
    bool is_win = false;
    long stated = 0, sum = 0;
    if (accept_word(c, "value"))
        stated = (long)number(c, MOST_NUMBER, ' ');
    else
        REQUIRE(accept_word(c, "outcome") &&
                    ((is_win = accept_word(c, "N")) || accept_word(c, "P")),
                "expected `value` and a number, or `outcome` and N or P");
    end_line(c);

    size_t moves_made = 0;
    const stated_position *positions = c->positions.items;
    for (size_t n = 0; n < c->positions.count; n++) {
        set_up(c, &positions[n], positions[0].text);
        if (!positions[n].cancels) sum ^= check_proof(c, &moves_made);
    }
    read_words(c);
    REQUIRE(accept_word(c, "qed"), "expected `qed`");
    REQUIRE(moves_made <= is_win, "only a win may be shown by a move, and by just one");
    REQUIRE(is_win && !moves_made ? sum != 0 : sum == stated,
            "the conclusion does not follow: the value proved is %ld", sum);
    do end_line(c);
    while (read_line(c));
}

#ifndef CHECKER_IS_EMBEDDED
static void *host_resize(void *host, void *block, size_t bytes) {
    block = realloc(block, bytes);
    if (!block) host_refuse(host, "out of memory");
    return block;
}

static void host_attend(void *host, size_t work) { (void)host, (void)work; }

static _Noreturn void host_refuse(void *host, const char *fault) {
    (void)host;
    fprintf(stderr, "not verified: %s\n", fault);
    exit(EXIT_FAILURE);
}

int main(int count, char **arguments) {
    static checker state;
    checker *c = &state;
    c->file = count == 1 ? stdin : count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!c->file) host_refuse(NULL, "name one file that can be read, or use standard input");
    int first = getc(c->file); /* an editor may have added a byte order mark */
    char rest[2];
    if (first == 0xef)
        REQUIRE(fread(rest, 1, 2, c->file) == 2 && !memcmp(rest, "\xbb\xbf", 2),
                "byte 239 is not plain text");
    else
        ungetc(first, c->file);
    read_words(c);
    REQUIRE(!strcmp(c->rest, "grundy certificate 1"),
            "expected `grundy certificate 1`, and then LF or CRLF");
    read_words(c);
    char game[41];
    REQUIRE(accept_word(c, "game"), "expected `game`");
    snprintf(game, sizeof game, "%s", c->rest);
    check_certificate(c, game);
    return printf("verified:\ngame %s\n%s", game, ITEMS(char, c->statement)) < 0;
}
#endif
