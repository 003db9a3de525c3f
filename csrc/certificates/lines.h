/* Writes the lines of a proof. */
#ifndef GRUNDY_CERTIFICATES_LINES_H
#define GRUNDY_CERTIFICATES_LINES_H

#include "certificates/motions.h"

#pragma GCC visibility push(hidden)

/* Ready when zeroed but for the first three fields. */
typedef struct {
    gr_task *task;
    /* Gets whole lines only, so that a task which is tried again leaves a sound proof. May fail. */
    void (*write)(gr_task *task, const char *text, size_t length);
    const gr_motions *motions;
    GR_VECTOR(char) text;
    gr_map numbers; /* of the motions that are declared as maps */
} gr_lines;

void gr_begin_lemma(gr_lines *lines, const char *name, const uint64_t *set);
void gr_put_number(gr_lines *lines, char separator, size_t number);
void gr_end_lemma(gr_lines *lines);
void gr_flush_lines(gr_lines *lines);

/* These declare a map if need be, and return its number. All that are not motions share one number,
 * so each of those is good until the next. */
size_t gr_declare_motion(gr_lines *lines, gr_motion motion);
size_t gr_declare_map(gr_lines *lines, const uint16_t *map);

#pragma GCC visibility pop
#endif
