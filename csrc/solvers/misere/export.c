/* Writes a form out, so that it outlives its cache and can be compared with those of others. */
#include <stdlib.h>
#include <string.h>

#include "solvers/misere/forms.h"

typedef struct {
    gr_form form;
    uint32_t birthday;
    uint32_t *record; /* the count of its options, and their names */
} position;

static int by_birthday(const void *a, const void *b) {
    const position *x = a, *y = b;
    return (x->birthday > y->birthday) - (x->birthday < y->birthday);
}

static int by_record(const void *a, const void *b) {
    const uint32_t *x = ((const position *)a)->record, *y = ((const position *)b)->record;
    size_t i = 0;
    while (i < x[0] && x[i] == y[i]) i++;
    return (x[i] > y[i]) - (x[i] < y[i]);
}

typedef struct {
    gr_forms *forms;
    GR_VECTOR(position) positions;
    gr_map names;  /* of the positions found; 1 until they are in order */
    size_t length; /* of all records */
} exporter;

static void find(exporter *out, gr_form form) {
    gr_task *task = out->forms->task;
    gr_form_facts facts = gr_facts_of_form(out->forms, form);
    gr_work(task, 50);
    if (!facts.is_heap && gr_map_put(task, &task->scratch, &out->names, &(uint64_t){form}, 1, 1, 0))
        GR_PUSH(task, &task->scratch, out->positions, ((position){form, facts.birthday, NULL}));
}

/* Returns the end of the record. */
static uint32_t *write_record(const exporter *out, position *next, uint32_t *record) {
    size_t count;
    const gr_form *options = gr_form_options(out->forms, next->form, &count);
    gr_work(out->forms->task, 100 * count);
    next->record = record;
    *record++ = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        gr_form_facts facts = gr_facts_of_form(out->forms, options[i]);
        record[i] = facts.is_heap ? 2 * facts.birthday
                                  : gr_map_get(&out->names, &(uint64_t){options[i]}, 1);
    }
    gr_sort_numbers(record, count);
    return record + count;
}

gr_numbers gr_export_form(gr_forms *forms, gr_form form) {
    gr_task *task = forms->task;
    exporter out = {.forms = forms};
    find(&out, form);
    for (size_t i = 0, count; i < out.positions.count; i++) {
        const gr_form *options = gr_form_options(forms, out.positions.items[i].form, &count);
        for (size_t n = 0; n < count; n++) find(&out, options[n]);
        out.length += 1 + count;
    }
    position *positions = out.positions.items;
    size_t count = out.positions.count;
    if (count) qsort(positions, count, sizeof *positions, by_birthday);

    /* Those born on one day are ordered by their options, which have their names already. */
    uint32_t *unsorted = gr_alloc(task, &task->scratch, out.length, sizeof *unsorted);
    gr_numbers all = {gr_alloc(task, &task->scratch, out.length, sizeof *unsorted), 0, out.length};
    for (size_t first = 0, end = 0; first < count;) {
        for (; end < count && positions[end].birthday == positions[first].birthday; end++)
            unsorted = write_record(&out, &positions[end], unsorted);
        qsort(positions + first, end - first, sizeof *positions, by_record);
        for (; first < end; first++) {
            const position *next = &positions[first];
            gr_map_put(task, &task->scratch, &out.names, &(uint64_t){next->form}, 1,
                       2 * (uint32_t)first + 1, 0);
            memcpy(all.items + all.count, next->record, (1 + next->record[0]) * sizeof(uint32_t));
            all.count += 1 + next->record[0];
        }
    }
    return all;
}
