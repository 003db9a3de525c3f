/* The pure functions of `math`. */
#include <math.h>

#include "script/native/library/library.h"

static const double PI = 3.141592653589793238462643383279502884;

#define OF_ONE_FLOAT(name, expression)                                                             \
    GR_BUILTIN(name) {                                                                             \
        double x = GR_FLOAT_ARGUMENT(0);                                                           \
        return gr_one(run, gr_float(expression));                                                  \
    }

OF_ONE_FLOAT(square_root, sqrt(x))
OF_ONE_FLOAT(exponential, exp(x))
OF_ONE_FLOAT(sine, sin(x))
OF_ONE_FLOAT(cosine, cos(x))
OF_ONE_FLOAT(tangent, tan(x))
OF_ONE_FLOAT(arc_sine, asin(x))
OF_ONE_FLOAT(arc_cosine, acos(x))
OF_ONE_FLOAT(arc_tangent, atan2(x, GR_ARGUMENT(1).tag ? GR_FLOAT_ARGUMENT(1) : 1))
OF_ONE_FLOAT(degrees, x *(180 / PI))
OF_ONE_FLOAT(radians, x *(PI / 180))
OF_ONE_FLOAT(power, pow(x, GR_FLOAT_ARGUMENT(1)))

GR_BUILTIN(logarithm) {
    double x = GR_FLOAT_ARGUMENT(0);
    if (!GR_ARGUMENT(1).tag) return gr_one(run, gr_float(log(x)));
    double base = GR_FLOAT_ARGUMENT(1);
    return gr_one(run, gr_float(base == 2 ? log2(x) : base == 10 ? log10(x) : log(x) / log(base)));
}

GR_BUILTIN(absolute) {
    gr_any x = GR_ARGUMENT(0);
    if (x.tag == GR_INTEGER) return gr_one(run, GR_INT((int64_t)x.bits < 0 ? -x.bits : x.bits));
    return gr_one(run, gr_float(fabs(GR_FLOAT_ARGUMENT(0))));
}

GR_BUILTIN(round_down) {
    return gr_one(run, GR_ARGUMENT(0).tag == GR_INTEGER
                           ? arguments[0]
                           : gr_integer_if_whole(floor(GR_FLOAT_ARGUMENT(0))));
}

GR_BUILTIN(round_up) {
    return gr_one(run, GR_ARGUMENT(0).tag == GR_INTEGER
                           ? arguments[0]
                           : gr_integer_if_whole(ceil(GR_FLOAT_ARGUMENT(0))));
}

GR_BUILTIN(truncated_remainder) {
    if (GR_ARGUMENT(0).tag != GR_INTEGER || GR_ARGUMENT(1).tag != GR_INTEGER)
        return gr_one(run, gr_float(fmod(GR_FLOAT_ARGUMENT(0), GR_FLOAT_ARGUMENT(1))));
    int64_t divisor = (int64_t)arguments[1].bits;
    gr_require(run, divisor);
    return gr_one(run, GR_INT(divisor == -1 ? 0 : (int64_t)arguments[0].bits % divisor));
}

GR_BUILTIN(whole_and_fraction) {
    double x = GR_FLOAT_ARGUMENT(0), whole = trunc(x);
    run->buffer[0] = arguments[0].tag == GR_INTEGER ? arguments[0] : gr_integer_if_whole(whole);
    run->buffer[1] = gr_float(x == whole ? 0 : x - whole);
    return gr_results(run, run->buffer, 2);
}

/* Of equal numbers the first stays, which matters between an integer and a float. */
static gr_any extreme(gr_run *run, const gr_any *numbers, size_t count, bool greatest) {
    gr_require(run, count && gr_is_number(numbers[0]));
    gr_any best = numbers[0];
    for (size_t i = 1; i < count; i++)
        if (greatest ? gr_less(run, best, numbers[i], false)
                     : gr_less(run, numbers[i], best, false))
            best = numbers[i];
    return gr_one(run, best);
}

GR_BUILTIN(minimum) { return extreme(run, arguments, count, false); }
GR_BUILTIN(maximum) { return extreme(run, arguments, count, true); }

/* Releases of Lua 5.4 differ over numerals. */
GR_BUILTIN(to_integer) {
    gr_require(run, count && !GR_IS_STRING(arguments[0]));
    gr_any x = arguments[0].tag == GR_FLOAT ? gr_integer_if_whole(gr_as_float(arguments[0]))
                                            : arguments[0];
    return gr_one(run, x.tag == GR_INTEGER ? x : GR_NONE);
}

GR_BUILTIN(type) {
    gr_require(run, count);
    uint64_t tag = arguments[0].tag;
    return gr_one(run, tag == GR_INTEGER ? GR_LITERAL("integer")
                       : tag == GR_FLOAT ? GR_LITERAL("float")
                                         : GR_NONE);
}

GR_BUILTIN(unsigned_less) {
    return gr_one(run,
                  GR_BOOL((uint64_t)GR_INTEGER_ARGUMENT(0) < (uint64_t)GR_INTEGER_ARGUMENT(1)));
}

const gr_builtin gr_math_library[] = {{square_root, NULL, "math.sqrt"},
                                      {exponential, NULL, "math.exp"},
                                      {sine, NULL, "math.sin"},
                                      {cosine, NULL, "math.cos"},
                                      {tangent, NULL, "math.tan"},
                                      {arc_sine, NULL, "math.asin"},
                                      {arc_cosine, NULL, "math.acos"},
                                      {arc_tangent, NULL, "math.atan"},
                                      {degrees, NULL, "math.deg"},
                                      {radians, NULL, "math.rad"},
                                      {power, NULL, "math.pow"},
                                      {logarithm, NULL, "math.log"},
                                      {absolute, NULL, "math.abs"},
                                      {round_down, NULL, "math.floor"},
                                      {round_up, NULL, "math.ceil"},
                                      {truncated_remainder, NULL, "math.fmod"},
                                      {whole_and_fraction, NULL, "math.modf"},
                                      {minimum, NULL, "math.min"},
                                      {maximum, NULL, "math.max"},
                                      {to_integer, NULL, "math.tointeger"},
                                      {type, NULL, "math.type"},
                                      {unsigned_less, NULL, "math.ult"},
                                      {NULL, NULL, NULL}};
