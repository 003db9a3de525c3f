/* Arithmetic and comparison, by the rules of the Lua 5.4 manual. */
#include <langinfo.h>
#include <math.h>
#include <stdlib.h>

#include "script/native/runtime.h"

static bool fits_integer(double number) { return number >= -0x1p63 && number < 0x1p63; }

gr_any gr_integer_if_whole(double number) {
    return fits_integer(number) && number == floor(number) ? GR_INT((int64_t)number)
                                                           : gr_float(number);
}

/* Decimal digits that overflow make a float; hexadecimal ones wrap round. */
static bool read_integer(const char *text, uint64_t *integer) {
    bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    bool is_hex = text[0] == '0' && (text[1] | 0x20) == 'x';
    text += is_hex ? 2 : 0;
    if (!*text || text[strspn(text, is_hex ? "0123456789abcdefABCDEF" : "0123456789")])
        return false;
    for (*integer = 0; *text; text++) {
        unsigned digit = *text <= '9' ? *text - '0' : (*text | 0x20) - 'a' + 10;
        if (!is_hex && *integer > ((uint64_t)INT64_MAX + is_negative - digit) / 10) return false;
        *integer = *integer * (is_hex ? 16 : 10) + digit;
    }
    if (is_negative) *integer = -*integer;
    return true;
}

static bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

gr_any gr_to_number(gr_run *run, gr_any value) {
    if (!GR_IS_STRING(value)) return gr_is_number(value) ? value : GR_NONE;
    gr_text text = gr_text_of(&value);
    while (text.length && is_blank(*text.start)) text.start++, text.length--;
    while (text.length && is_blank(text.start[text.length - 1])) text.length--;
    char numeral[100], *end = NULL;
    gr_require(run, text.length < sizeof numeral);
    if (!text.length || memchr(text.start, 0, text.length)) return GR_NONE;
    memcpy(numeral, text.start, text.length);
    numeral[text.length] = 0;
    uint64_t integer = 0;
    if (read_integer(numeral, &integer)) return GR_INT(integer);
    if (strpbrk(numeral, "nN")) return GR_NONE; /* C would read "inf" and "nan" */
    gr_require(run, *nl_langinfo(RADIXCHAR) == '.');
    double number = strtod(numeral, &end);
    return *end ? GR_NONE : gr_float(number);
}

int64_t gr_to_integer(gr_run *run, gr_any value) {
    value = gr_to_number(run, value);
    if (value.tag == GR_FLOAT) value = gr_integer_if_whole(gr_as_float(value));
    gr_require(run, value.tag == GR_INTEGER);
    return (int64_t)value.bits;
}

static uint64_t integer_arithmetic(gr_run *run, gr_operator operation, uint64_t a, uint64_t b) {
    gr_require(run, b || (operation != GR_MOD && operation != GR_IDIV));
    switch (operation) {
    case GR_ADD:
        return a + b;
    case GR_SUB:
        return a - b;
    case GR_MUL:
        return a * b;
    case GR_MOD:
        return a - b * GR_FLOOR_DIVIDE((int64_t)a, (int64_t)b);
    case GR_IDIV:
        return GR_FLOOR_DIVIDE((int64_t)a, (int64_t)b);
    case GR_UNM:
        return -a;
    case GR_BAND:
        return a & b;
    case GR_BOR:
        return a | b;
    case GR_BXOR:
        return a ^ b;
    case GR_SHL:
        return GR_SHIFT(a, b, <<, >>);
    case GR_SHR:
        return GR_SHIFT(a, b, >>, <<);
    default:
        return ~a;
    }
}

static double float_arithmetic(gr_operator operation, double a, double b) {
    switch (operation) {
    case GR_ADD:
        return a + b;
    case GR_SUB:
        return a - b;
    case GR_MUL:
        return a * b;
    case GR_DIV:
        return a / b;
    case GR_IDIV:
        return floor(a / b);
    case GR_POW:
        return b == 2 ? a * a : pow(a, b);
    case GR_UNM:
        return -a;
    default: {
        double remainder = fmod(a, b); /* which has the sign of a, where Lua's has that of b */
        return (remainder > 0 && b < 0) || (remainder < 0 && b > 0) ? remainder + b : remainder;
    }
    }
}

/* An operator with one operand is given it twice. */
gr_any gr_arithmetic(gr_run *run, gr_operator operation, gr_any a, gr_any b) {
    if (a.tag == GR_TABLE || b.tag == GR_TABLE) return gr_meta_arithmetic(run, operation, a, b);
    if (operation >= GR_BAND) {
        gr_require(run, gr_is_number(a) && gr_is_number(b));
        return GR_INT(integer_arithmetic(run, operation, (uint64_t)gr_to_integer(run, a),
                                         (uint64_t)gr_to_integer(run, b)));
    }
    if (!gr_is_number(a) || !gr_is_number(b)) {
        a = gr_to_number(run, a), b = gr_to_number(run, b);
        /* The bytecode has x - 0 as x + 0, which differs for a numeral of minus zero. */
        gr_require(run, a.tag && b.tag && !(a.tag == GR_FLOAT && gr_as_float(a) == 0));
    }
    if (a.tag == GR_INTEGER && b.tag == GR_INTEGER && operation != GR_POW && operation != GR_DIV)
        return GR_INT(integer_arithmetic(run, operation, a.bits, b.bits));
    return gr_float(float_arithmetic(operation, gr_as_float(a), gr_as_float(b)));
}

/* The sign of a - b, exactly, although not every integer is a float. Neither is a NaN. */
int gr_compare_numbers(gr_any a, gr_any b) {
    if (a.tag == GR_FLOAT && b.tag == GR_FLOAT)
        return (gr_as_float(a) > gr_as_float(b)) - (gr_as_float(a) < gr_as_float(b));
    int sign = a.tag == GR_FLOAT ? -1 : 1;
    int64_t integer = (int64_t)(sign > 0 ? a : b).bits, other = (int64_t)b.bits;
    bool has_fraction = false;
    if (a.tag != b.tag) {
        double number = gr_as_float(sign > 0 ? b : a);
        if (!fits_integer(number)) return number > 0 ? -sign : sign;
        other = (int64_t)floor(number), has_fraction = number != floor(number);
    }
    return integer > other ? sign : integer < other || has_fraction ? -sign : 0;
}

static bool are_ordered_numbers(gr_any a, gr_any b) {
    return !isnan(gr_as_float(a)) && !isnan(gr_as_float(b));
}

bool gr_raw_equal(gr_any a, gr_any b) {
    if (a.tag == GR_FLOAT || b.tag == GR_FLOAT)
        return gr_is_number(a) && gr_is_number(b) && are_ordered_numbers(a, b) &&
               !gr_compare_numbers(a, b);
    if (a.tag != b.tag) return false;
    return a.bits == b.bits || ((uint8_t)a.tag == GR_LONG_STRING &&
                                !memcmp(gr_pointer_in(a), gr_pointer_in(b), a.tag >> 8));
}

static bool may_be_table(gr_any value) { return value.tag >= GR_TABLE && value.tag <= GR_OPAQUE; }

bool gr_equal(gr_run *run, gr_any a, gr_any b) {
    if (gr_raw_equal(a, b)) return true;
    if (may_be_table(a) && may_be_table(b)) {
        if (a.tag == GR_OPAQUE || b.tag == GR_OPAQUE) gr_give_up(run, GR_USES_OPAQUE);
        if (gr_metafield(a, GR_LITERAL("__eq")).tag || gr_metafield(b, GR_LITERAL("__eq")).tag)
            return gr_meta_compare(run, "__eq", a, b);
    }
    return false;
}

bool gr_less(gr_run *run, gr_any a, gr_any b, bool or_equal) {
    if (gr_is_number(a) && gr_is_number(b))
        return are_ordered_numbers(a, b) && gr_compare_numbers(a, b) < or_equal;
    if (!GR_IS_STRING(a) || !GR_IS_STRING(b))
        return gr_meta_compare(run, or_equal ? "__le" : "__lt", a, b);
    return gr_compare_strings(run, a, b) < or_equal;
}

gr_any gr_loop_first(gr_run *run, gr_any first, gr_any step) {
    gr_require(run, gr_is_number(first) && gr_is_number(step));
    return step.tag == GR_INTEGER ? first : gr_float(gr_as_float(first));
}

/* A limit past the integers, on the side that the loop leaves, is left to Lua. */
gr_any gr_loop_last(gr_run *run, const gr_any *first_limit_step) {
    gr_any limit = first_limit_step[1];
    double step = gr_as_float(first_limit_step[2]);
    gr_require(run, gr_is_number(limit) && step != 0);
    if (first_limit_step[0].tag == GR_FLOAT) return gr_float(gr_as_float(limit));
    if (limit.tag == GR_INTEGER) return limit;
    double whole = step < 0 ? ceil(gr_as_float(limit)) : floor(gr_as_float(limit));
    if (fits_integer(whole)) return GR_INT((int64_t)whole);
    gr_require(run, step > 0 ? whole > 0 : whole < 0);
    return GR_INT(step > 0 ? INT64_MAX : INT64_MIN);
}

bool gr_loop_test(const gr_any *index_last_step, bool is_first) {
    gr_any index = index_last_step[0], last = index_last_step[1], step = index_last_step[2];
    bool rises = gr_as_float(step) > 0;
    if (index.tag == GR_FLOAT) {
        double now = gr_as_float(index), limit = gr_as_float(last);
        if (is_first) return !(rises ? limit < now : now < limit);
        now += gr_as_float(step);
        return rises ? now <= limit : limit <= now;
    }
    if (!is_first)
        return rises ? last.bits - index.bits >= step.bits : index.bits - last.bits >= -step.bits;
    return rises ? (int64_t)index.bits <= (int64_t)last.bits
                 : (int64_t)index.bits >= (int64_t)last.bits;
}
