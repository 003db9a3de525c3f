/* Takes a state apart, and makes a key of its outline and content. Whether that can be done, and
 * how, depends only on what the state is, and never on how a table happens to hold it. */
#include "base/bits.h"
#include "script/keys/schema.h"

enum { DEEPEST = 6, LARGEST_MEMBER = 255, LONGEST_HEAD = 16, BITS_AT_ONCE = 56 };
enum { MOST_PLAIN = GR_LONGEST_TAKEN_APART / 2 };

typedef struct {
    gr_run *run;
    gr_keys *keys;
    const gr_schema *schema;
    size_t outline_length, number_count, bit_count;
    size_t plain; /* at most the length of the state's bytes, and near that if numbers are small */
    uint64_t all; /* the OR of the numbers */
    bool is_in_list;
    uint8_t outline[GR_MOST_PARTS + LONGEST_HEAD];
    uint64_t bits[GR_MOST_PARTS / 64 + 2];
    uint64_t numbers[GR_MOST_PARTS + 8];
} packing;

GR_INLINE void put_head(packing *self, unsigned kind, size_t count) {
    size_t length = self->outline_length;
    self->outline[length++] = (uint8_t)(kind | (count < GR_LONG_COUNT ? count : GR_LONG_COUNT));
    if (count >= GR_LONG_COUNT) self->outline[length++] = (uint8_t)(count - GR_LONG_COUNT);
    self->outline_length = length;
}

/* The words after the last bit need not be zero. */
static inline size_t append_bits(uint64_t *words, size_t at, uint64_t bits, size_t count) {
    words[at / 64] |= bits << at % 64;
    words[at / 64 + 1] = bits >> 1 >> (63 - at % 64);
    return at + count;
}

static inline bool put_scalar(packing *self, unsigned head, uint64_t number) {
    if (self->number_count == GR_MOST_PARTS) return false;
    self->outline[self->outline_length++] = (uint8_t)head;
    self->numbers[self->number_count++] = number, self->all |= number, self->plain++;
    return (int64_t)number >= 0;
}

/* These two change nothing unless they succeed. */

GR_INLINE bool put_numbers(packing *self, const gr_any *items, size_t count) {
    if (count > GR_MOST_PARTS - self->number_count) return false;
    uint64_t *numbers = self->numbers + self->number_count, all = 0, others = 0;
    for (size_t i = 0; i < count; i++)
        all |= numbers[i] = items[i].bits, others |= items[i].tag ^ GR_INTEGER;
    if (others | all >> 63) return false;
    self->number_count += count, self->all |= all, self->plain += 1 + count;
    put_head(self, GR_OF_NUMBERS, count);
    return true;
}

GR_INLINE bool put_booleans(packing *self, const gr_any *items, size_t count) {
    if (count > GR_MOST_PARTS - self->bit_count) return false;
    uint64_t *words = self->bits, before = words[self->bit_count / 64];
    size_t at = self->bit_count;
    for (size_t start = 0; start < count; start += BITS_AT_ONCE) {
        size_t end = start + BITS_AT_ONCE < count ? start + BITS_AT_ONCE : count;
        uint64_t bits = 0, others = 0;
        for (size_t i = end; i-- > start;)
            bits = 2 * bits + items[i].bits, others |= items[i].tag ^ GR_FALSE;
        if (others > 1) return words[self->bit_count / 64] = before, false;
        at = append_bits(words, at, bits, end - start);
    }
    self->bit_count = at, self->plain += 1 + count;
    put_head(self, GR_OF_BOOLEANS, count);
    return true;
}

/* The set is not empty. */
static bool put_set(packing *self, unsigned kind, const uint64_t *members, size_t words) {
    size_t bytes = (gr_length(members, words) + 7) / 8;
    if (8 * bytes > GR_MOST_PARTS - self->bit_count) return false;
    for (size_t left = 8 * bytes, i = 0; left; i++) {
        size_t count = left < 64 ? left : 64;
        self->bit_count = append_bits(self->bits, self->bit_count, members[i], count);
        left -= count;
    }
    put_head(self, kind, bytes);
    return true;
}

static bool put_members(packing *self, const gr_table *table) {
    uint64_t members[(LARGEST_MEMBER + 1) / 64] = {0}, others = 0;
    if (table->size > LARGEST_MEMBER) return false;
    const gr_any *from_zero = table->items - 1;
    size_t count = 0;
    for (size_t first = 0; first <= table->size; first += 64) {
        uint64_t word = 0;
        for (size_t key = first + 63 < table->size ? first + 64 : table->size + 1; key-- > first;) {
            uint64_t bit = from_zero[key].tag & 1;
            word = 2 * word + bit, count += bit, others |= from_zero[key].tag ^ GR_TRUE * bit;
        }
        members[first / 64] = word;
    }
    for (size_t i = 0; i < table->pair_count && !others; i++) {
        gr_pair pair = table->pairs[i];
        if (!pair.value.tag) continue;
        if (pair.value.tag != GR_TRUE || pair.key.tag != GR_INTEGER ||
            pair.key.bits > LARGEST_MEMBER)
            return false;
        gr_add(members, pair.key.bits), count++;
    }
    if (others) return false;
    self->plain += 2 + 2 * count;
    return put_set(self, GR_OF_MEMBERS, members, sizeof members / sizeof *members);
}

static bool put_text(packing *self, gr_text text) {
    if (text.length > GR_LARGEST_COUNT || text.length > GR_MOST_PARTS - self->number_count)
        return false;
    const uint8_t *known = self->schema->letter_numbers;
    uint64_t *numbers = self->numbers + self->number_count, all = 0;
    for (size_t i = 0; i < text.length; i++) {
        uint8_t letter = (uint8_t)text.start[i];
        unsigned number = known[letter];
        if (GR_UNLIKELY(!number))
            number = gr_learn_letter(self->run->context->task, self->keys, letter);
        if (GR_UNLIKELY(!number)) return false;
        all |= numbers[i] = number - 1;
    }
    self->number_count += text.length, self->all |= all, self->plain += 2 + text.length;
    put_head(self, GR_OF_LETTERS, text.length);
    return true;
}

static bool put_table(packing *self, gr_table *table, int depth);

/* A list of integers or of booleans, which most tables are. */
GR_INLINE bool put_row(packing *self, const gr_any *items, size_t count) {
    if (count > GR_LARGEST_COUNT || (count && items->tag == GR_TABLE)) return false;
    return count && gr_is_boolean(*items) ? put_booleans(self, items, count)
                                          : put_numbers(self, items, count);
}

GR_INLINE bool put_value(packing *self, gr_any value, int depth) {
    if (self->outline_length >= GR_MOST_PARTS || self->plain > MOST_PLAIN) return false;
    if (value.tag == GR_TABLE) {
        gr_table *table = gr_table_in(value);
        if (table->metatable || depth == DEEPEST) return false;
        return (gr_is_bare_list(table) && put_row(self, table->items, table->size)) ||
               put_table(self, table, depth + 1);
    }
    if (value.tag == GR_FLOAT && gr_is_exact_integer(gr_as_float(value)))
        value = GR_INT((int64_t)gr_as_float(value));
    if (value.tag == GR_INTEGER) return put_scalar(self, GR_AN_INTEGER, value.bits);
    if (gr_is_boolean(value)) return put_scalar(self, GR_A_BOOLEAN, value.bits);
    return GR_IS_STRING(value) && put_text(self, gr_text_of(&value));
}

static inline bool are_same_bytes(const uint8_t *a, const uint8_t *b, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (a[i] != b[i]) return false;
    return true;
}

/* The items of a plain list of that length, or NULL. */
static inline const gr_any *row_in(gr_any value, size_t length) {
    const gr_table *row = gr_table_in(value);
    bool is_plain = value.tag == GR_TABLE && row->size == length && gr_is_bare_list(row);
    return is_plain ? row->items : NULL;
}

/* A quicker way to what put_list does for a board or a list of edges: several rows of one length,
 * all of integers or all of booleans. It changes nothing unless it succeeds. */
static bool put_grid(packing *self, const gr_any *rows, size_t count) {
    size_t length = gr_table_in(*rows)->size, at = self->bit_count;
    if (length - 1 >= GR_LONG_COUNT - 1 || !row_in(*rows, length)) return false;
    bool has_booleans = gr_is_boolean(*gr_table_in(*rows)->items);
    if (count * length > GR_MOST_PARTS - (has_booleans ? at : self->number_count)) return false;
    uint64_t *number = self->numbers + self->number_count, before = self->bits[at / 64];
    uint64_t all = 0, others = 0;
    for (size_t i = 0; i < count && !others; i++) {
        const gr_any *row = row_in(rows[i], length), *end = row + (row ? length : 0);
        uint64_t bits = 0, tags = 0;
        if (!row) {
            others = 1;
        } else if (has_booleans) {
#pragma GCC unroll 4
            while (end-- != row) bits = 2 * bits + end->bits, tags |= end->tag ^ GR_FALSE;
            at = append_bits(self->bits, at, bits, length), others = tags >> 1;
        } else {
            for (; row != end; row++) all |= *number++ = row->bits, others |= row->tag ^ GR_INTEGER;
        }
    }
    if (others | all >> 63) return self->bits[self->bit_count / 64] = before, false;
    self->bit_count = at, self->number_count = (size_t)(number - self->numbers);
    self->all |= all, self->plain += 1 + count * (1 + length);
    self->outline[self->outline_length++] = GR_ALIKE;
    put_head(self, GR_OF_VALUES, count);
    put_head(self, has_booleans ? GR_OF_BOOLEANS : GR_OF_NUMBERS, length);
    return true;
}

/* It has no holes. */
static bool put_list(packing *self, const gr_any *items, size_t count, int depth) {
    if (count > GR_LARGEST_COUNT) return false;
    bool may_nest = depth < DEEPEST && !self->is_in_list;
    if (count > 1 && items->tag == GR_TABLE ? may_nest && put_grid(self, items, count)
                                            : put_row(self, items, count))
        return true;
    size_t start = self->outline_length, length = 0;
    put_head(self, GR_OF_VALUES, count), self->plain++;
    uint8_t *first = self->outline + self->outline_length;
    bool are_alike = true, is_inner = self->is_in_list;
    self->is_in_list = true;
    for (size_t i = 0; i < count; i++) {
        size_t before = self->outline_length;
        /* A tree would be nearly all outline. */
        if ((is_inner && items[i].tag == GR_TABLE) || !put_value(self, items[i], depth))
            return false;
        if (!i) length = self->outline_length - before;
        are_alike = are_alike && self->outline_length - before == length &&
                    are_same_bytes(first, self->outline + before, length);
    }
    self->is_in_list = is_inner;
    if (are_alike && *first == GR_AN_INTEGER) { /* some of which were floats */
        self->outline_length = start;
        put_head(self, GR_OF_NUMBERS, count);
    } else if (are_alike && count > 1) {
        self->outline_length = (size_t)(first - self->outline) + length + 1;
        for (size_t at = self->outline_length; --at > start;)
            self->outline[at] = self->outline[at - 1];
        self->outline[start] = GR_ALIKE;
    }
    return true;
}

static bool put_fields(packing *self, const gr_table *table, int depth) {
    const gr_any *by_number[GR_MOST_NAMES];
    uint64_t names = 0;
    bool is_set = true;
    for (const gr_pair *pair = table->pairs; pair < table->pairs + table->pair_count; pair++) {
        if (!pair->value.tag) continue;
        if ((pair->key.tag & GR_LONG_STRING) != GR_SHORT_STRING) return false;
        unsigned number = self->schema->names_by_hash[gr_slot_of_name(self->schema, pair->key)];
        if (!number) number = gr_learn_name(self->run->context->task, self->keys, pair->key);
        if (!number) return false;
        names |= (uint64_t)1 << (number - 1), by_number[number - 1] = &pair->value;
        is_set &= pair->value.tag == GR_TRUE, self->plain += 2 + gr_string_length(pair->key);
    }
    self->plain += 2;
    if (is_set) return put_set(self, GR_OF_NAMES, &names, 1);
    size_t bytes = (gr_length(&names, 1) + 7) / 8;
    put_head(self, GR_OF_FIELDS, bytes);
    for (size_t i = 0; i < bytes; i++)
        self->outline[self->outline_length++] = (uint8_t)(names >> 8 * i);
    for (; names; names &= names - 1)
        if (!put_value(self, *by_number[__builtin_ctzll(names)], depth)) return false;
    return true;
}

static bool put_table(packing *self, gr_table *table, int depth) {
    const gr_any *zero = &table->items[-1];
    bool has_pairs = table->pair_count && gr_has_pairs(table);
    if (has_pairs && !table->size && !zero->tag)
        for (const gr_pair *pair = table->pairs;; pair++) {
            if (pair->value.tag && GR_IS_STRING(pair->key)) return put_fields(self, table, depth);
            if (pair->value.tag) break;
        }
    if (has_pairs || gr_has_holes(table)) return put_members(self, table);
    if (!zero->tag) return put_list(self, table->items, table->size, depth);
    if (zero->tag == GR_TRUE && put_members(self, table)) return true;
    self->outline[self->outline_length++] = GR_FROM_ZERO;
    return put_list(self, zero, (size_t)table->size + 1, depth);
}

/* Narrow numbers are the many ones, and a shift by a constant takes half the time. */
#define FOR_WIDTH(width, function, ...)                                                            \
    ((width) == 1   ? function(1, __VA_ARGS__)                                                     \
     : (width) == 2 ? function(2, __VA_ARGS__)                                                     \
     : (width) == 3 ? function(3, __VA_ARGS__)                                                     \
                    : function(width, __VA_ARGS__))

GR_INLINE uint64_t joined(unsigned width, const uint64_t *numbers, size_t count) {
    uint64_t content = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) content = (content << width) + numbers[i];
    return content;
}

/* The numbers share the bits of a key that are left above the row of bits. */
static bool fit_in_key(packing *self, uint64_t *key) {
    size_t count = self->number_count, length = self->outline_length;
    if (count + self->bit_count - 1 >= GR_FIELD_BITS || length > 8 * GR_SHAPE_WORDS) return false;
    unsigned width = count ? (uint8_t)(GR_FIELD_BITS - self->bit_count) / (uint8_t)count : 0;
    if (self->all >> width) return false;
    unsigned shape = self->outline[0];
    if (length > 1 + (shape == GR_LONG_COUNT) || count > GR_LONGEST_LIST || shape != count) {
        uint64_t outline[GR_SHAPE_WORDS] = {0};
        for (size_t i = 0; i < length; i++)
            outline[i / 8] |= (uint64_t)self->outline[i] << i % 8 * 8;
        shape = self->schema->shapes_by_hash[gr_slot_of_shape(self->schema, outline)];
        if (!shape)
            shape = gr_learn_shape(self->run->context->task, self->keys, outline, count,
                                   self->bit_count);
        if (!shape) return false;
    }
    uint64_t content = FOR_WIDTH(width, joined, self->numbers, count);
    *key = gr_first_key_of(shape) | content << self->bit_count | self->bits[0];
    return true;
}

/* The bytes are a mark with the width of a number, the length of the outline and that itself, the
 * length in bytes of the row of bits and that itself, and the numbers. */
static bool intern(packing *self, uint64_t *key) {
    unsigned width = self->all ? (unsigned)gr_highest(self->all) + 1 : 0;
    size_t length = self->outline_length, bit_bytes = (self->bit_count + 7) / 8;
    size_t size = 3 + length + bit_bytes + (self->number_count * width + 7) / 8;
    if (width >= 8 || length > UINT8_MAX || size >= self->plain) return false;
    uint8_t bytes[MOST_PLAIN + 2 * sizeof(uint64_t)], *next = bytes;
    *next++ = (uint8_t)(GR_TAKEN_APART + width), *next++ = (uint8_t)length;
    for (size_t i = 0; i < length; i++) *next++ = self->outline[i];
    *next++ = (uint8_t)bit_bytes;
    for (size_t at = 0; at < bit_bytes; at += 8) memcpy(next + at, &self->bits[at / 8], 8);
    next += bit_bytes;
    const uint64_t *eight = self->numbers;
    memset(self->numbers + self->number_count, 0, 8 * sizeof *eight);
    for (; eight < self->numbers + self->number_count; eight += 8, next += width) {
        uint64_t bits = 0;
#pragma GCC unroll 8
        for (size_t i = 8; i-- > 0;) bits = bits << width | eight[i];
        memcpy(next, &bits, sizeof bits);
    }
    *key =
        gr_first_key_of(GR_SHAPE_INTERNED) |
        gr_intern(self->run->context->task, self->keys->pool, &self->keys->interned, bytes, size);
    return true;
}

/* All ones if a letter is unknown, or its number too wide. */
GR_INLINE uint64_t joined_letters(unsigned width, const gr_schema *schema, gr_text text) {
    uint64_t content = 0, all = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < text.length; i++) {
        uint64_t number = schema->letter_numbers[(uint8_t)text.start[i]] - (uint64_t)1;
        content = (content << width) + number, all |= number;
    }
    return all >> width ? UINT64_MAX : content;
}

/* A quicker way to the key of a string whose letters and shape are known. */
static inline bool key_of_text(const gr_schema *schema, gr_text text, uint64_t *key) {
    unsigned shape = text.length <= GR_FIELD_BITS ? schema->shapes_of_texts[text.length] : 0;
    if (!shape) return false;
    unsigned width = text.length <= GR_LONGEST_LIST ? gr_bits_per_field(text.length) : 1;
    *key = gr_first_key_of(shape) | FOR_WIDTH(width, joined_letters, schema, text);
    return *key != UINT64_MAX;
}

__attribute__((noinline)) static bool take_apart(gr_run *run, gr_keys *keys, gr_any state,
                                                 uint64_t *key) {
    packing self;
    self.run = run, self.keys = keys;
    self.schema = keys->schema ? keys->schema : gr_schema_of(run->context->task, keys);
    self.outline_length = self.number_count = self.bit_count = self.plain = self.all = 0;
    self.bits[0] = 0, self.is_in_list = false;
    if (!put_value(&self, state, 0) || self.plain > MOST_PLAIN) return false;
    gr_spend(run, 10 + self.plain);
    return fit_in_key(&self, key) || intern(&self, key);
}

bool gr_take_apart(gr_run *run, gr_keys *keys, gr_any state, uint64_t *key) {
    return (GR_IS_STRING(state) && keys->schema &&
            key_of_text(keys->schema, gr_text_of(&state), key)) ||
           take_apart(run, keys, state, key);
}
