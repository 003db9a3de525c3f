/* A schema learns only while the other threads of a crew are held, so they read it freely. */
#include "script/keys/schema.h"

typedef struct {
    gr_keys *keys;
    gr_any thing;
    const uint64_t *outline;
    size_t numbers, bits;
} lesson;

static void begin(gr_task *leader, void *context) {
    gr_keys *keys = context;
    if (!keys->schema) keys->schema = gr_alloc(leader, keys->pool, 1, sizeof *keys->schema);
}

const gr_schema *gr_schema_of(gr_task *task, gr_keys *keys) {
    if (!keys->schema) gr_exclusively(task, begin, keys);
    return keys->schema;
}

static void add_letter(gr_task *leader, void *context) {
    (void)leader;
    const lesson *self = context;
    gr_schema *schema = self->keys->schema;
    if (schema->letter_numbers[self->thing.bits] || schema->letter_count == GR_MOST_LETTERS) return;
    schema->letters[schema->letter_count] = (uint8_t)self->thing.bits;
    schema->letter_numbers[self->thing.bits] = (uint8_t)++schema->letter_count;
}

unsigned gr_learn_letter(gr_task *task, gr_keys *keys, uint8_t letter) {
    if (keys->schema->letter_count < GR_MOST_LETTERS)
        gr_exclusively(task, add_letter, &(lesson){.keys = keys, .thing = GR_INT(letter)});
    return keys->schema->letter_numbers[letter];
}

static void add_name(gr_task *leader, void *context) {
    (void)leader;
    const lesson *self = context;
    gr_schema *schema = self->keys->schema;
    uint8_t *number = &schema->names_by_hash[gr_slot_of_name(schema, self->thing)];
    if (*number || schema->name_count == GR_MOST_NAMES) return;
    schema->names[schema->name_count] = self->thing;
    *number = (uint8_t)++schema->name_count;
}

unsigned gr_learn_name(gr_task *task, gr_keys *keys, gr_any name) {
    if (keys->schema->name_count < GR_MOST_NAMES)
        gr_exclusively(task, add_name, &(lesson){.keys = keys, .thing = name});
    return keys->schema->names_by_hash[gr_slot_of_name(keys->schema, name)];
}

/* The next shape for such content, or 0. `kind` is then its place in `shapes_taken`. */
static unsigned free_shape(const gr_schema *schema, const lesson *self, size_t *kind) {
    *kind = !self->bits && self->numbers <= GR_DIMENSIONS ? self->numbers : 0;
    if (*kind && schema->shapes_taken[*kind] < GR_TUPLES_OF_A_SIZE)
        return GR_FIRST_TUPLE + (unsigned)(*kind - 1) * GR_TUPLES_OF_A_SIZE +
               schema->shapes_taken[*kind];
    unsigned shape = GR_FIRST_PACKED + schema->shapes_taken[ *kind = 0];
    return shape < GR_SHAPE_INTERNED ? shape : 0;
}

static void add_shape(gr_task *leader, void *context) {
    (void)leader;
    const lesson *self = context;
    gr_schema *schema = self->keys->schema;
    uint8_t *known = &schema->shapes_by_hash[gr_slot_of_shape(schema, self->outline)];
    size_t kind;
    unsigned shape = free_shape(schema, self, &kind);
    if (*known || !shape) return;
    gr_copy_key(schema->outlines[shape - GR_FIRST_TUPLE], self->outline, GR_SHAPE_WORDS);
    schema->contents[shape - GR_FIRST_TUPLE].numbers = (uint8_t)self->numbers;
    schema->contents[shape - GR_FIRST_TUPLE].bits = (uint8_t)self->bits;
    schema->shapes_taken[kind]++;
    *known = (uint8_t)shape;
    if ((*self->outline & UINT8_MAX & ~GR_LONG_COUNT) == GR_OF_LETTERS)
        schema->shapes_of_texts[self->numbers] = (uint8_t)shape;
}

unsigned gr_learn_shape(gr_task *task, gr_keys *keys, const uint64_t *outline, size_t numbers,
                        size_t bits) {
    lesson wanted = {.keys = keys, .outline = outline, .numbers = numbers, .bits = bits};
    if (free_shape(keys->schema, &wanted, &(size_t){0})) gr_exclusively(task, add_shape, &wanted);
    return keys->schema->shapes_by_hash[gr_slot_of_shape(keys->schema, outline)];
}
