/* The functions of grundy.memo, as compiled rules call them. */
#include "script/native/runtime.h"

/* Fresh copies of the values that follow their count. */
static gr_any take_values(gr_run *run, gr_bytes bytes, bool are_results) {
    gr_token count;
    gr_require(run, gr_take_token(&bytes, &count));
    gr_spend(run, 20 + bytes.length);
    gr_any *values =
        are_results ? gr_room_for_results(run, count.number) : gr_take_values(run, count.number);
    for (size_t i = 0; i < count.number; i++) values[i] = gr_take_value(run, &bytes);
    return gr_results(run, values, count.number);
}

static gr_bytes put_values(gr_run *run, const gr_any *values, size_t count) {
    gr_writer *writer = run->context->writer;
    writer->bytes.count = 0;
    gr_put_integer(writer, (int64_t)count);
    for (size_t i = 0; i < count; i++) gr_put_value(run, values[i], true);
    return gr_written(writer);
}

gr_any gr_call_remembered(gr_run *run, const gr_closure *self, const gr_any *arguments,
                          size_t count) {
    gr_context *context = run->context;
    put_values(run, arguments, count);
    gr_put_integer(context->writer, (int64_t)self->upvalues[1].bits);
    gr_bytes question = gr_written(context->writer);
    gr_bytes answer = gr_safe_from_polls(run, gr_memo_get(context->memo, question));
    if (!answer.start) {
        question.start = memcpy(gr_take(run, question.length), question.start, question.length);
        take_values(run, question, false);
        gr_any first = gr_call_any(run, self->upvalues[0], run->results, count);
        answer = put_values(run, run->count > 1 ? run->results : &first, run->count);
        gr_memo_put(context->task, context->memo_pool, context->memo, question, answer);
    }
    return take_values(run, answer, true);
}
