/* Puts a state together again from its outline and content. */
#include "script/keys/schema.h"

typedef struct {
    gr_run *run;
    const gr_schema *schema;
    const uint8_t *outline;
    const uint8_t *bits, *numbers; /* eight bytes can be read from any place in them */
    size_t bit_place, number_place;
    unsigned width;
    ptrdiff_t step; /* in a key, the first number is in the highest place */
} unpacking;

static inline uint64_t bits_at(const uint8_t *bytes, size_t place, unsigned count) {
    uint64_t word;
    memcpy(&word, bytes + place / 8, sizeof word);
    return word >> place % 8 & (((uint64_t)1 << count) - 1);
}

static inline uint64_t take_number(unpacking *self) {
    uint64_t number = bits_at(self->numbers, self->number_place, self->width);
    self->number_place += (size_t)self->step;
    return number;
}

static inline bool take_bit(unpacking *self) {
    size_t place = self->bit_place++;
    return self->bits[place / 8] >> place % 8 & 1;
}

static gr_any take_value(unpacking *self);

static gr_any take_list(unpacking *self, unsigned kind, size_t count, bool is_from_zero,
                        bool are_alike) {
    gr_any list = gr_new_table(self->run, count, 0),
           *items = gr_table_in(list)->items - is_from_zero;
    const uint8_t *first = self->outline;
    gr_table_in(list)->size = (uint32_t)(count - is_from_zero);
    for (size_t i = 0; i < count && kind == GR_OF_NUMBERS; i++)
        items[i] = GR_INT(take_number(self));
    for (size_t i = 0; i < count && kind == GR_OF_BOOLEANS; i++) {
        bool bit = take_bit(self);
        items[i] = GR_ANY(GR_FALSE + bit, bit);
    }
    for (size_t i = 0; i < count && kind == GR_OF_VALUES; i++) {
        if (are_alike) self->outline = first;
        items[i] = take_value(self);
    }
    return list;
}

/* It has room for all the keys that its bytes could hold, since rules add to sets. */
static gr_any take_members(unpacking *self, size_t bytes) {
    gr_any set = gr_new_table(self->run, 8 * bytes + 8, 0),
           *from_zero = gr_table_in(set)->items - 1;
    size_t last = 0;
    for (size_t key = 0; key < 8 * bytes; key++) {
        bool bit = take_bit(self);
        from_zero[key] = GR_ANY(GR_TRUE * bit, bit), last = bit ? key : last;
    }
    gr_table_in(set)->size = (uint32_t)last, gr_table_in(set)->flags = GR_MAY_HAVE_HOLES;
    return set;
}

static gr_any take_fields(unpacking *self, unsigned kind, size_t bytes) {
    uint64_t names = 0;
    for (size_t i = 0; i < bytes; i++) {
        uint64_t byte = kind == GR_OF_FIELDS ? *self->outline++
                                             : bits_at(self->bits, self->bit_place + 8 * i, 8);
        names |= byte << 8 * i;
    }
    if (kind == GR_OF_NAMES) self->bit_place += 8 * bytes;
    gr_any table = gr_new_table(self->run, 0, (size_t)__builtin_popcountll(names));
    for (; names; names &= names - 1) {
        gr_any value = kind == GR_OF_NAMES ? GR_BOOL(true) : take_value(self);
        gr_add_pair(gr_table_in(table), self->schema->names[__builtin_ctzll(names)], value);
    }
    return table;
}

static gr_any take_text(unpacking *self, size_t length) {
    char *text = gr_take(self->run, length + 1);
    for (size_t i = 0; i < length; i++) text[i] = (char)self->schema->letters[take_number(self)];
    return gr_string(text, length);
}

static gr_any take_value(unpacking *self) {
    bool is_from_zero = *self->outline == GR_FROM_ZERO;
    self->outline += is_from_zero;
    bool are_alike = *self->outline == GR_ALIKE;
    self->outline += are_alike;
    unsigned head = *self->outline++, kind = head & ~GR_LONG_COUNT;
    if (head == GR_AN_INTEGER) return GR_INT(take_number(self));
    if (head == GR_A_BOOLEAN) return GR_BOOL(take_number(self));
    size_t count = head & GR_LONG_COUNT;
    if (count == GR_LONG_COUNT) count += *self->outline++;
    if (kind == GR_OF_LETTERS) return take_text(self, count);
    if (kind == GR_OF_MEMBERS) return take_members(self, count);
    if (kind == GR_OF_NAMES || kind == GR_OF_FIELDS) return take_fields(self, kind, count);
    return take_list(self, kind, count, is_from_zero, are_alike);
}

gr_any gr_unpack_key(gr_run *run, const gr_schema *schema, uint64_t key) {
    size_t place = gr_shape_of_key(key) - GR_FIRST_TUPLE;
    unsigned numbers = schema->contents[place].numbers, bits = schema->contents[place].bits;
    unsigned width = numbers ? (GR_FIELD_BITS - bits) / numbers : 0;
    uint8_t content[2 * sizeof key] = {0};
    memcpy(content, &key, sizeof key);
    return take_value(&(unpacking){run, schema, (const uint8_t *)schema->outlines[place], content,
                                   content, 0, bits + (size_t)(numbers - 1) * width, width,
                                   -(ptrdiff_t)width});
}

gr_any gr_unpack_bytes(gr_run *run, const gr_schema *schema, gr_bytes bytes) {
    uint8_t *copy =
        memcpy(gr_take(run, bytes.length + sizeof(uint64_t)), bytes.start, bytes.length);
    unsigned width = copy[0] - GR_TAKEN_APART;
    const uint8_t *bits = copy + 3 + copy[1];
    return take_value(
        &(unpacking){run, schema, copy + 2, bits, bits + bits[-1], 0, 0, width, width});
}
