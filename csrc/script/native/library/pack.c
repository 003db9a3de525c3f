/* string.pack, unpack and packsize. Alignment, and integers wider than Lua's, are left to Lua. */
#include "script/native/library/library.h"

typedef enum {
    SIGNED,
    UNSIGNED,
    FLOAT,
    FIXED_STRING,
    COUNTED_STRING,
    ENDED_STRING,
    PADDING
} item_kind;

typedef struct {
    gr_run *run;
    gr_text rest; /* of the format */
    bool is_big_endian;
    item_kind kind; /* of the current item */
    size_t size;
} format;

enum { LARGEST_SIZE = 1 << 24 };

static size_t take_size(format *self, size_t otherwise) {
    size_t size = 0, digits = 0;
    for (; self->rest.length && *self->rest.start >= '0' && *self->rest.start <= '9';
         self->rest.length--, digits++) {
        size = 10 * size + (size_t)(*self->rest.start++ - '0');
        gr_require(self->run, size < LARGEST_SIZE);
    }
    return digits ? size : otherwise;
}

static bool next_item(format *self) {
    static const char letters[] = "bBhHiIlLjJTfdncszx";
    static const struct {
        item_kind kind;
        size_t size;
    } items[] = {{SIGNED, 1},
                 {UNSIGNED, 1},
                 {SIGNED, sizeof(short)},
                 {UNSIGNED, sizeof(short)},
                 {SIGNED, sizeof(int)},
                 {UNSIGNED, sizeof(int)},
                 {SIGNED, sizeof(long)},
                 {UNSIGNED, sizeof(long)},
                 {SIGNED, 8},
                 {UNSIGNED, 8},
                 {UNSIGNED, sizeof(size_t)},
                 {FLOAT, 4},
                 {FLOAT, 8},
                 {FLOAT, 8},
                 {FIXED_STRING, LARGEST_SIZE},
                 {COUNTED_STRING, sizeof(size_t)},
                 {ENDED_STRING, 0},
                 {PADDING, 1}};
    while (self->rest.length) {
        char letter = *self->rest.start++;
        self->rest.length--;
        if (letter == '<' || letter == '>' || letter == '=') self->is_big_endian = letter == '>';
        if (letter == '<' || letter == '>' || letter == '=' || letter == ' ') continue;
        const char *known = memchr(letters, letter, sizeof letters - 1);
        gr_require(self->run, known);
        self->kind = items[known - letters].kind, self->size = items[known - letters].size;
        if (letter == 'i' || letter == 'I' || letter == 's' || letter == 'c') {
            self->size = take_size(self, self->size);
            gr_require(self->run, letter == 'c' ? self->size < LARGEST_SIZE : self->size - 1 < 8);
        }
        gr_spend(self->run, 10 + self->size);
        return true;
    }
    return false;
}

/* The bits of the current item's size, widened as its kind asks. */
static uint64_t widened(const format *self, uint64_t bits) {
    unsigned unused = (64 - 8 * (unsigned)self->size) % 64;
    return self->kind == SIGNED ? (uint64_t)((int64_t)(bits << unused) >> unused)
                                : bits << unused >> unused;
}

static void put_bits(const format *self, gr_builder *text, uint64_t bits) {
    char bytes[8];
    gr_require(self->run, widened(self, bits) == bits);
    for (size_t i = 0; i < self->size; i++)
        bytes[self->is_big_endian ? self->size - 1 - i : i] = (char)(bits >> 8 * i);
    gr_append(self->run, text, bytes, self->size);
}

static void put_string(const format *self, gr_builder *text, gr_text string) {
    size_t zeros =
        self->kind == FIXED_STRING ? self->size - string.length : self->kind == ENDED_STRING;
    gr_require(self->run, self->kind != FIXED_STRING || string.length <= self->size);
    gr_require(self->run, self->kind != ENDED_STRING || !memchr(string.start, 0, string.length));
    if (self->kind == COUNTED_STRING) put_bits(self, text, string.length);
    gr_append(self->run, text, string.start, string.length);
    while (zeros--) gr_append(self->run, text, "", 1);
}

typedef union {
    float number;
    uint32_t bits;
} single;

GR_BUILTIN(pack) {
    format *item = &(format){.run = run, .rest = GR_TEXT_ARGUMENT(0)};
    gr_builder text = {0};
    for (size_t next = 1; next_item(item); next += item->kind != PADDING) {
        if (item->kind == PADDING)
            gr_append(run, &text, "", 1);
        else if (item->kind <= UNSIGNED)
            put_bits(item, &text, (uint64_t)GR_INTEGER_ARGUMENT(next));
        else if (item->kind != FLOAT)
            put_string(item, &text, GR_TEXT_ARGUMENT(next));
        else if (item->size == 8)
            put_bits(item, &text, gr_float(GR_FLOAT_ARGUMENT(next)).bits);
        else
            put_bits(item, &text, (single){(float)GR_FLOAT_ARGUMENT(next)}.bits);
    }
    return gr_one(run, gr_built(&text));
}

static const char *take_bytes(gr_run *run, gr_text *data, uint64_t count) {
    gr_require(run, count <= data->length);
    data->length -= count;
    return (data->start += count) - count;
}

static gr_any take_item(const format *self, gr_text *data) {
    const char *bytes = take_bytes(self->run, data, self->size);
    if (self->kind == FIXED_STRING) return gr_string(bytes, self->size);
    if (self->kind == ENDED_STRING) {
        const char *end = memchr(bytes, 0, data->length);
        gr_require(self->run, end);
        return gr_string(take_bytes(self->run, data, (uint64_t)(end - bytes) + 1),
                         (size_t)(end - bytes));
    }
    uint64_t bits = 0;
    for (size_t i = 0; i < self->size; i++)
        bits = bits << 8 | (unsigned char)bytes[self->is_big_endian ? i : self->size - 1 - i];
    if (self->kind == COUNTED_STRING) return gr_string(take_bytes(self->run, data, bits), bits);
    if (self->kind != FLOAT) return GR_INT(widened(self, bits));
    return self->size == 8 ? GR_ANY(GR_FLOAT, bits)
                           : gr_float((single){.bits = (uint32_t)bits}.number);
}

GR_BUILTIN(unpack) {
    format item = {.run = run, .rest = GR_TEXT_ARGUMENT(0)};
    gr_text whole = GR_TEXT_ARGUMENT(1), data = whole;
    take_bytes(run, &data, gr_range_start(GR_OPTIONAL_INTEGER(2, 1), whole.length));
    gr_any *results = gr_room_for_results(run, item.rest.length + 1);
    size_t found = 0;
    for (; next_item(&item); found += item.kind != PADDING)
        results[found] = take_item(&item, &data);
    results[found] = GR_INT(data.start - whole.start + 1);
    return gr_results(run, results, found + 1);
}

GR_BUILTIN(packsize) {
    format item = {.run = run, .rest = GR_TEXT_ARGUMENT(0)};
    size_t size = 0;
    for (; next_item(&item); size += item.size)
        gr_require(run,
                   item.kind != COUNTED_STRING && item.kind != ENDED_STRING && size < LARGEST_SIZE);
    return gr_one(run, GR_INT(size));
}

const gr_builtin gr_pack_library[] = {{pack, NULL, "string.pack"},
                                      {unpack, NULL, "string.unpack"},
                                      {packsize, NULL, "string.packsize"},
                                      {NULL, NULL, NULL}};
