#include "base/task.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/crew.h"

void gr_fail(gr_task *task, gr_failure kind, const char *format, ...) {
    char message[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    task->host->fail(task, kind, message);
    abort();
}

void gr_poll(gr_task *task) {
    task->fuel = GR_WORK_PER_POLL;
    task->polls++;
    if (task->hand) gr_meet(task);
    task->host->poll(task);
    gr_note_changes(task);
}
