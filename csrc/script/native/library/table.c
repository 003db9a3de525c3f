/* The functions of `table`. */
#include "script/native/library/library.h"

static inline int64_t length_of(gr_run *run, gr_any list) {
    gr_table *table = gr_check_table(run, list);
    if (GR_LIKELY(table->flags < GR_HAS_METATABLE)) return table->size;
    gr_require(run, !table->metatable || !gr_metafield(list, GR_LITERAL("__len")).tag);
    return (int64_t)gr_raw_length(run, table);
}

static void set(gr_run *run, gr_any list, int64_t index, gr_any value) {
    gr_set(run, gr_table_in(list), GR_INT(index), value);
}

static gr_any get(gr_run *run, gr_any list, int64_t index) {
    return gr_get(run, gr_table_in(list), GR_INT(index));
}

static bool are_items(const gr_table *table, int64_t first, uint64_t count) {
    return !(table->flags & (GR_HAS_METATABLE | GR_MAY_HAVE_HOLES)) && first >= 1 &&
           count <= table->size && (uint64_t)first - 1 <= table->size - count;
}

/* As table.move, once its arguments are checked. */
static void copy_range(gr_run *run, gr_any from, int64_t first, int64_t count, gr_any to,
                       int64_t place) {
    gr_table *source = gr_table_in(from), *target = gr_table_in(to);
    if (count <= 0) return;
    if (are_items(source, first, (uint64_t)count) && target->writable && place >= 1 &&
        place <= (int64_t)target->size + 1 && count <= target->room - (place - 1)) {
        gr_spend(run, (size_t)count);
        memmove(target->items + place - 1, source->items + first - 1,
                (size_t)count * sizeof(gr_any));
        if (place - 1 + count > target->size) target->size = (uint32_t)(place - 1 + count);
        return;
    }
    bool backwards = source == target && place > first && place <= first + (count - 1);
    for (int64_t n = 0; n < count; n++) {
        int64_t offset = backwards ? count - 1 - n : n;
        gr_spend(run, 10);
        set(run, to, place + offset, get(run, from, first + offset));
    }
}

GR_BUILTIN(insert) {
    int64_t end = length_of(run, GR_ARGUMENT(0)) + 1,
            place = count == 3 ? GR_INTEGER_ARGUMENT(1) : end;
    gr_require(run, (count == 2 || count == 3) && place >= 1 && place <= end);
    copy_range(run, arguments[0], place, end - place, arguments[0], place + 1);
    set(run, arguments[0], place, arguments[count - 1]);
    return gr_no_results(run);
}

GR_BUILTIN(remove_item) {
    int64_t last = length_of(run, GR_ARGUMENT(0)), place = GR_OPTIONAL_INTEGER(1, last);
    gr_require(run, place == last || (place >= 1 && place <= last + 1));
    gr_any removed = get(run, arguments[0], place);
    copy_range(run, arguments[0], place + 1, last - place, arguments[0], place);
    set(run, arguments[0], place < last ? last : place, GR_NONE);
    return gr_one(run, removed);
}

GR_BUILTIN(move_items) {
    int64_t first = GR_INTEGER_ARGUMENT(1), last = GR_INTEGER_ARGUMENT(2),
            place = GR_INTEGER_ARGUMENT(3);
    gr_any to = GR_ARGUMENT(4).tag ? arguments[4] : arguments[0];
    gr_require(run, !GR_TABLE_ARGUMENT(0)->metatable || !gr_check_table(run, to)->metatable ||
                        arguments[0].bits == to.bits);
    gr_check_table(run, to);
    if (last >= first) {
        uint64_t later = (uint64_t)last - (uint64_t)first;
        gr_require(run, later < INT64_MAX && place <= INT64_MAX - (int64_t)later);
        copy_range(run, arguments[0], first, (int64_t)later + 1, to, place);
    }
    return gr_one(run, to);
}

GR_BUILTIN(concat) {
    const gr_table *table = GR_TABLE_ARGUMENT(0);
    gr_any separator = GR_ARGUMENT(1).tag ? GR_STRING_ARGUMENT(1) : GR_NONE;
    int64_t index = GR_OPTIONAL_INTEGER(2, 1);
    gr_require(run, !table->metatable || length_of(run, arguments[0]) >= 0);
    int64_t last = GR_OPTIONAL_INTEGER(3, length_of(run, arguments[0]));
    gr_builder text = {0};
    for (; index <= last; index++) {
        gr_spend(run, 5);
        gr_append_value(run, &text,
                        are_items(table, index, 1) ? table->items[index - 1]
                                                   : get(run, arguments[0], index));
        if (index == last) break;
        if (separator.tag) gr_append_value(run, &text, separator);
    }
    return gr_one(run, gr_built(&text));
}

GR_BUILTIN(pack) {
    gr_any list = gr_new_list(run, arguments, count);
    gr_raw_set(run, gr_table_in(list), GR_LITERAL("n"), GR_INT(count));
    return gr_one(run, list);
}

GR_BUILTIN(unpack) {
    const gr_table *table = GR_TABLE_ARGUMENT(0);
    int64_t first = GR_OPTIONAL_INTEGER(1, 1),
            last = GR_OPTIONAL_INTEGER(2, length_of(run, arguments[0]));
    if (first > last) return gr_no_results(run);
    gr_require(run, (uint64_t)last - (uint64_t)first < GR_MOST_RESULTS);
    size_t size = (size_t)(last - first) + 1;
    if (are_items(table, first, size)) return gr_results(run, table->items + first - 1, size);
    gr_any *values = gr_take_values(run, size);
    for (size_t i = 0; i < size; i++) values[i] = get(run, arguments[0], first + (int64_t)i);
    return gr_results(run, values, size);
}

GR_BUILTIN(sort) {
    if (GR_ARGUMENT(1).tag)
        gr_sort(run, GR_TABLE_ARGUMENT(0), arguments[1]);
    else
        gr_sort_plainly(run, GR_TABLE_ARGUMENT(0));
    return gr_no_results(run);
}

const gr_builtin gr_table_library[] = {
    {insert, NULL, "table.insert"},   {remove_item, NULL, "table.remove"},
    {move_items, NULL, "table.move"}, {concat, NULL, "table.concat"},
    {pack, NULL, "table.pack"},       {unpack, NULL, "table.unpack"},
    {sort, NULL, "table.sort"},       {NULL, NULL, NULL}};
