/* Operations that a table's metatable defines. Generated code counts on the usual type of a result:
 * an integer from `#` or a bitwise operator, and a string from `..`. Any other is left to Lua. */
#include "script/native/runtime.h"

static gr_any call_metamethod(gr_run *run, const char *name, gr_any a, gr_any b) {
    gr_any key = gr_string(name, strlen(name)), method = gr_metafield(a, key);
    if (a.tag == GR_OPAQUE || b.tag == GR_OPAQUE) gr_give_up(run, GR_USES_OPAQUE);
    return gr_call_nested(run, method.tag ? method : gr_metafield(b, key), (gr_any[]){a, b}, 2);
}

gr_any gr_meta_arithmetic(gr_run *run, gr_operator operation, gr_any a, gr_any b) {
    static const char *const names[] = {
        [GR_ADD] = "__add",   [GR_SUB] = "__sub",  [GR_MUL] = "__mul",   [GR_MOD] = "__mod",
        [GR_IDIV] = "__idiv", [GR_POW] = "__pow",  [GR_DIV] = "__div",   [GR_UNM] = "__unm",
        [GR_BAND] = "__band", [GR_BOR] = "__bor",  [GR_BXOR] = "__bxor", [GR_SHL] = "__shl",
        [GR_SHR] = "__shr",   [GR_BNOT] = "__bnot"};
    /* This may have been written as x - 0; see instructions.lua. */
    gr_require(run, operation != GR_ADD || b.tag != GR_INTEGER || b.bits);
    gr_any result = call_metamethod(run, names[operation], a, b);
    gr_require(run, operation < GR_BAND || result.tag == GR_INTEGER);
    return result;
}

bool gr_meta_compare(gr_run *run, const char *name, gr_any a, gr_any b) {
    return GR_IS_TRUE(call_metamethod(run, name, a, b));
}

gr_any gr_meta_length(gr_run *run, gr_any table) {
    gr_any length = call_metamethod(run, "__len", table, table);
    gr_require(run, length.tag == GR_INTEGER);
    return length;
}

static bool is_text(gr_any value) { return GR_IS_STRING(value) || gr_is_number(value); }

gr_any gr_meta_concat(gr_run *run, const gr_any *values, size_t count) {
    gr_any right = values[count - 1];
    for (size_t i = count - 1; i-- > 0;)
        right = is_text(values[i]) && is_text(right)
                    ? gr_concat(run, (gr_any[]){values[i], right}, 2)
                    : call_metamethod(run, "__concat", values[i], right);
    gr_require(run, GR_IS_STRING(right));
    return right;
}

gr_any gr_meta_string(gr_run *run, gr_any table) {
    gr_any string = gr_call_nested(run, gr_metafield(table, GR_LITERAL("__tostring")), &table, 1);
    gr_require(run, GR_IS_STRING(string));
    return string;
}

gr_any gr_meta_call(gr_run *run, gr_any callee, const gr_any *arguments, size_t count) {
    gr_any method = gr_metafield(callee, GR_LITERAL("__call"));
    if (method.tag != GR_FUNCTION) gr_refuse(run, method.tag ? method : callee);
    gr_any *all = gr_take_values(run, count + 1);
    all[0] = callee;
    for (size_t i = 0; i < count; i++) all[i + 1] = arguments[i];
    return gr_call_nested(run, method, all, count + 1);
}
