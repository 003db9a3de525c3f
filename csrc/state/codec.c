#include "state/codec.h"

#include <stdlib.h>
#include <string.h>

void gr_put_bytes(gr_writer *writer, const void *start, size_t length) {
    if (!length) return;
    GR_RESERVE(writer->task, &writer->task->scratch, writer->bytes, length);
    memcpy(writer->bytes.items + writer->bytes.count, start, length);
    writer->bytes.count += length;
}

void gr_put_head(gr_writer *writer, int form, uint64_t number) {
    GR_RESERVE(writer->task, &writer->task->scratch, writer->bytes, GR_LONGEST_HEAD);
    unsigned char *next = writer->bytes.items + writer->bytes.count;
    *next++ = (unsigned char)form;
    writer->bytes.count = (size_t)(gr_write_varint(next, number) - writer->bytes.items);
}

void gr_put_large_integer(gr_writer *writer, int64_t integer) {
    uint64_t bits = (uint64_t)integer;
    if (bits < 1 << 14) {
        gr_put_byte(writer, GR_FORM_TWO_BYTES | bits >> 8);
        gr_put_byte(writer, bits);
    } else {
        gr_put_head(writer, GR_FORM_INTEGER, integer < 0 ? ~(bits << 1) : bits << 1);
    }
}

void gr_put_string(gr_writer *writer, const char *text, size_t length) {
    gr_put_head(writer, GR_FORM_STRING, length);
    gr_put_bytes(writer, text, length);
}

void gr_put_float(gr_writer *writer, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    gr_put_head(writer, GR_FORM_FLOAT, bits);
}

static bool take_byte(gr_bytes *bytes, uint64_t *byte) {
    if (!bytes->length) return false;
    *byte = *bytes->start++;
    bytes->length--;
    return true;
}

bool gr_take_long_token(gr_bytes *bytes, gr_token *token) {
    uint64_t form = 0;
    *token = (gr_token){.form = GR_FORM_INTEGER};
    if (!take_byte(bytes, &form) || form > GR_FORM_FLOAT) return false;
    if (form < GR_FORM_SHORT_LIST) {
        if (!take_byte(bytes, &token->number)) return false;
        token->number |= (form - GR_FORM_TWO_BYTES) << 8;
        return true;
    }
    if (form < GR_FORM_FALSE) {
        *token = (gr_token){.form = GR_FORM_LIST, .number = form - GR_FORM_SHORT_LIST};
        return token->number <= bytes->length;
    }
    token->form = (int)form;
    if (form == GR_FORM_FALSE || form == GR_FORM_TRUE || form == GR_FORM_NIL) return true;
    if (!gr_take_varint(bytes, 64, &token->number)) return false;
    if (form == GR_FORM_INTEGER) token->number = (token->number >> 1) ^ -(token->number & 1);
    if (form == GR_FORM_INTEGER || form == GR_FORM_FLOAT) return true;
    if (token->number > bytes->length) return false;
    if (form == GR_FORM_STRING) {
        token->text = (const char *)bytes->start;
        bytes->start += token->number;
        bytes->length -= token->number;
    }
    return true;
}

void gr_skip_values(gr_bytes *bytes, uint64_t count) {
    for (gr_token token; count && gr_take_token(bytes, &token); count--)
        count += token.form == GR_FORM_LIST  ? token.number
                 : token.form == GR_FORM_MAP ? 2 * token.number
                                             : 0;
}

/* No encoding is the start of another, so the keys alone decide. */
static int by_bytes(const void *a, const void *b) {
    const gr_bytes *x = a, *y = b;
    if (*x->start != *y->start) return *x->start - *y->start;
    return memcmp(x->start, y->start, x->length < y->length ? x->length : y->length);
}

void gr_end_map(gr_writer *writer, size_t start) {
    gr_task *task = writer->task;
    size_t length = writer->bytes.count - start;
    GR_RESERVE(task, &task->scratch, writer->bytes, length);
    bool is_sorted = true;
    writer->pairs.count = 0;
    for (gr_bytes rest = {writer->bytes.items + start, length}; rest.length;) {
        gr_bytes pair = rest;
        gr_skip_values(&rest, 2);
        pair.length -= rest.length;
        if (writer->pairs.count)
            is_sorted &= by_bytes(&writer->pairs.items[writer->pairs.count - 1], &pair) < 0;
        GR_PUSH(task, &task->scratch, writer->pairs, pair);
    }
    if (is_sorted) return;
    qsort(writer->pairs.items, writer->pairs.count, sizeof(gr_bytes), by_bytes);
    unsigned char *sorted = writer->bytes.items + writer->bytes.count, *next = sorted;
    for (size_t i = 0; i < writer->pairs.count; next += writer->pairs.items[i++].length)
        memcpy(next, writer->pairs.items[i].start, writer->pairs.items[i].length);
    memcpy(writer->bytes.items + start, sorted, length);
}
