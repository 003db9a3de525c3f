/* grundy's own arithmetic. Anything but plain integers and lists of them is left to Lua. */
#include "base/nimber.h"
#include "script/native/library/library.h"

static uint64_t nimber_in(gr_run *run, gr_any value) {
    gr_require(run, value.tag == GR_INTEGER);
    return value.bits;
}

static const gr_table *list_in(gr_run *run, gr_any value) {
    const gr_table *list = gr_check_table(run, value);
    gr_require(run, !list->metatable && gr_has_only_items(list));
    gr_spend(run, list->size);
    return list;
}

static gr_any fold(gr_run *run, const gr_any *numbers, size_t count, bool multiplies) {
    if (count == 1 && numbers[0].tag == GR_TABLE) {
        const gr_table *list = list_in(run, numbers[0]);
        numbers = list->items, count = list->size;
    }
    uint64_t total = multiplies;
    for (size_t i = 0; i < count; i++)
        total = multiplies ? gr_nim_product(total, nimber_in(run, numbers[i]))
                           : total ^ nimber_in(run, numbers[i]);
    return gr_one(run, GR_INT(total));
}

GR_BUILTIN(nim_sum) { return fold(run, arguments, count, false); }
GR_BUILTIN(nim_product) { return fold(run, arguments, count, true); }

GR_BUILTIN(nim_inverse) {
    gr_require(run, count == 1 && nimber_in(run, arguments[0]));
    return gr_one(run, GR_INT(gr_nim_inverse(arguments[0].bits)));
}

GR_BUILTIN(nim_power) {
    gr_require(run, count == 2);
    uint64_t base = nimber_in(run, arguments[0]), exponent = nimber_in(run, arguments[1]);
    if ((int64_t)exponent >= 0) return gr_one(run, GR_INT(gr_nim_power(base, exponent)));
    gr_require(run, base);
    return gr_one(run, GR_INT(gr_nim_power(gr_nim_inverse(base), -exponent)));
}

GR_BUILTIN(mex) {
    gr_require(run, count == 1);
    const gr_table *list = list_in(run, arguments[0]);
    char *is_present = memset(gr_take(run, list->size + 1), 0, list->size + 1);
    for (size_t i = 0; i < list->size; i++)
        if (nimber_in(run, list->items[i]) < list->size) is_present[list->items[i].bits] = 1;
    return gr_one(run, GR_INT(strlen(is_present)));
}

const gr_builtin gr_nimber_library[] = {{nim_sum, NULL, "grundy.nim_sum"},
                                        {nim_product, NULL, "grundy.nim_product"},
                                        {nim_inverse, NULL, "grundy.nim_inverse"},
                                        {nim_power, NULL, "grundy.nim_power"},
                                        {mex, NULL, "grundy.mex"},
                                        {NULL, NULL, NULL}};
