/* States as bytes. Two states are equal exactly when their bytes are.
 *
 * The first byte of a value tells its form:
 *
 *   00-7f  that integer                    e0, e1  false, true
 *   80-bf  an integer below 2^14, 2 bytes  e2      any other integer: a varint, zigzag-signed
 *   c0-df  a list of up to 31 values       e3      a string: a varint length, and its bytes
 *   e4     a list: a varint length         e5      any other table, a *map*: a varint count, and
 *                                                  its keys and values in the order of their bytes
 *
 * The results of a remembered function may also hold what no state does: e6 is nil, and e7 a float,
 * whose bits follow as a varint. */
#ifndef GRUNDY_STATE_CODEC_H
#define GRUNDY_STATE_CODEC_H

#include "base/task.h"

#pragma GCC visibility push(hidden)

enum { GR_MAX_NESTING = 100, GR_MAX_STATE_MEGABYTES = 4 };

enum {
    GR_FORM_TWO_BYTES = 0x80,
    GR_FORM_SHORT_LIST = 0xc0,
    GR_FORM_FALSE = 0xe0,
    GR_FORM_TRUE,
    GR_FORM_INTEGER,
    GR_FORM_STRING,
    GR_FORM_LIST,
    GR_FORM_MAP,
    GR_FORM_NIL,
    GR_FORM_FLOAT
};

enum { GR_LONGEST_HEAD = 11 };

typedef struct {
    const unsigned char *start;
    size_t length;
} gr_bytes;

/* A *varint* has seven bits to a byte, the lowest first, and the top bit set in all but the last.
 * Returns its end. */
static inline unsigned char *gr_write_varint(unsigned char *next, uint64_t number) {
    for (; number >= 0x80; number >>= 7) *next++ = (unsigned char)(number | 0x80);
    *next++ = (unsigned char)number;
    return next;
}

/* Takes a varint off `bytes`. False if it is cut short, or has more bytes than `bits` need. */
static inline bool gr_take_varint(gr_bytes *bytes, unsigned bits, uint64_t *number) {
    *number = 0;
    for (unsigned shift = 0; shift < bits && bytes->length; shift += 7) {
        uint64_t byte = *bytes->start++;
        bytes->length--;
        *number |= (byte & 0x7f) << shift;
        if (byte < 0x80) return true;
    }
    return false;
}

/* Ready when zeroed but for `task`, in whose scratch memory it writes. */
typedef struct {
    gr_task *task;
    GR_VECTOR(unsigned char) bytes;
    GR_VECTOR(gr_bytes) pairs; /* of the map being sorted */
} gr_writer;

static inline gr_bytes gr_written(const gr_writer *writer) {
    return (gr_bytes){writer->bytes.items, writer->bytes.count};
}

/* A small table can stand for a vast state, by holding another many times over. */
static inline bool gr_is_overlong(const gr_writer *writer) {
    return writer->bytes.count > (size_t)GR_MAX_STATE_MEGABYTES << 20;
}

static inline void gr_put_byte(gr_writer *writer, uint64_t byte) {
    GR_PUSH(writer->task, &writer->task->scratch, writer->bytes, (unsigned char)byte);
}

void gr_put_bytes(gr_writer *writer, const void *start, size_t length);
void gr_put_head(gr_writer *writer, int form, uint64_t number);
void gr_put_large_integer(gr_writer *writer, int64_t integer);
void gr_put_string(gr_writer *writer, const char *text, size_t length);
void gr_put_float(gr_writer *writer, double number);

static inline void gr_put_integer(gr_writer *writer, int64_t integer) {
    if ((uint64_t)integer < GR_FORM_TWO_BYTES)
        gr_put_byte(writer, (uint64_t)integer);
    else
        gr_put_large_integer(writer, integer);
}

static inline void gr_put_boolean(gr_writer *writer, bool truth) {
    gr_put_byte(writer, truth ? GR_FORM_TRUE : GR_FORM_FALSE);
}

/* The list's values follow. */
static inline void gr_begin_list(gr_writer *writer, size_t length) {
    if (length < GR_FORM_FALSE - GR_FORM_SHORT_LIST)
        gr_put_byte(writer, GR_FORM_SHORT_LIST + length);
    else
        gr_put_head(writer, GR_FORM_LIST, length);
}

/* The keys and values follow in any order, and then gr_end_map gets what this returned. */
static inline size_t gr_begin_map(gr_writer *writer, size_t count) {
    gr_put_head(writer, GR_FORM_MAP, count);
    return writer->bytes.count;
}

void gr_end_map(gr_writer *writer, size_t start);

/* A float stands for an integer in a state if it is one, and small enough to be exact. */
static inline bool gr_is_exact_integer(double number) {
    return number > -0x1p53 && number < 0x1p53 && number == (double)(int64_t)number;
}

/* A scalar, or the beginning of a table. All integers have the form GR_FORM_INTEGER here, and all
 * lists GR_FORM_LIST. */
typedef struct {
    int form;
    uint64_t number;  /* an integer, the bits of a float, or a length or count */
    const char *text; /* of a string */
} gr_token;

/* Takes that many whole values off `bytes`. */
void gr_skip_values(gr_bytes *bytes, uint64_t count);

bool gr_take_long_token(gr_bytes *bytes, gr_token *token);

/* Takes the next token off `bytes`. False if they are cut short or are no value. A count is never
 * more than the bytes that are left could hold. */
static inline bool gr_take_token(gr_bytes *bytes, gr_token *token) {
    if (!bytes->length || *bytes->start >= GR_FORM_TWO_BYTES)
        return gr_take_long_token(bytes, token);
    *token = (gr_token){GR_FORM_INTEGER, *bytes->start++, NULL};
    bytes->length--;
    return true;
}

#pragma GCC visibility pop
#endif
