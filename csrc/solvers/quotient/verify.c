/* The verification theorem: a pretence is true if no move leads from a losing element to another,
 * and each sum whose element is not losing has a move to one that is, or no move at all.
 *
 * The second is about infinitely many sums. But whether a move in an atom wins depends only on the
 * product of all else. So a sum with no winning move can be put together one atom at a time,
 * knowing only the element y of the atoms so far and the element x of those to come. The verifier
 * keeps all such pairs, and the pretence is false if one has x = 1 and an atom in it. */
#include <string.h>

#include "base/bits.h"
#include "solvers/quotient/pretence.h"

gr_elements gr_option_elements(gr_effort *effort, const gr_pretence *pretence, size_t atom) {
    gr_task *task = effort->task;
    size_t count;
    const uint32_t *options = gr_numbers_in(&pretence->atoms->options, atom, &count);
    gr_spend(effort, 200 + 20 * count);
    gr_elements found = {gr_alloc(task, &task->scratch, count, sizeof(gr_element)), 0, count};
    uint64_t *seen = gr_alloc(task, &task->scratch, gr_words_for(pretence->monoid->order), 8);
    for (size_t i = 0; i < count; i++) {
        gr_element option = gr_element_of_sum(pretence, options[i]);
        if (!gr_has(seen, option)) found.items[found.count++] = option;
        gr_add(seen, option);
    }
    gr_free(&task->scratch, seen);
    return found;
}

void gr_free_verifier(gr_pool *pool, gr_verifier *verifier) {
    gr_free(pool, verifier->unwon);
    gr_interner_free(pool, &verifier->wins);
    gr_free(pool, verifier->element_by_wins.items);
    *verifier = (gr_verifier){0};
}

/* The check of one atom. */
typedef struct {
    gr_effort *effort;
    const gr_monoid *monoid;
    uint64_t *unwon;
    size_t words;   /* of a set of elements */
    uint64_t *wins; /* the elements beside which a move in the atom wins */
    gr_element *by_atom, *products;
    uint32_t *changed_at; /* the pass in which each set of `unwon` last grew */
} check;

static void find_wins(check *atom, gr_elements options) {
    const gr_monoid *monoid = atom->monoid;
    for (size_t i = 0; i < options.count; i++) {
        gr_spend(atom->effort, 3 * monoid->order);
        gr_multiply_all(monoid, options.items[i], monoid->order, atom->products);
        for (size_t x = 0; x < monoid->order; x++)
            atom->wins[x / 64] |= (uint64_t)monoid->is_losing[atom->products[x]] << x % 64;
    }
}

/* Whether the atom plays as this element does beside every sum of earlier atoms. */
static bool fits_once(check *atom, gr_element element) {
    const gr_monoid *monoid = atom->monoid;
    const uint64_t *unwon = atom->unwon + element * atom->words;
    for (size_t i = 0; i < atom->words; i++)
        if (unwon[i] & ~atom->wins[i]) return false;
    gr_spend(atom->effort, 3 * monoid->order);
    gr_multiply_all(monoid, element, monoid->order, atom->by_atom);
    for (size_t x = 0; x < monoid->order; x++)
        if (monoid->is_losing[atom->by_atom[x]] && gr_has(atom->wins, x)) return false;
    return true;
}

/* Moves the atom from the sum to come into each sum that is unwon beside it and `x`. False if that
 * completes a sum with no winning move. */
static bool take_in(check *atom, gr_element x, bool *has_grown) {
    uint64_t *into = atom->unwon + x * atom->words;
    const uint64_t *from = atom->unwon + atom->by_atom[x] * atom->words;
    gr_spend(atom->effort, 20 + 2 * atom->monoid->order);
    gr_multiply_all(atom->monoid, x, gr_length(from, atom->words), atom->products);
    for (size_t i = 0; i < atom->words; i++) {
        for (uint64_t rest = from[i]; rest; rest &= rest - 1) {
            size_t y = 64 * i + gr_lowest(rest);
            if (gr_has(atom->wins, atom->products[y])) continue;
            if (!x) return false;
            *has_grown |= !gr_has(into, atom->by_atom[y]);
            gr_add(into, atom->by_atom[y]);
        }
    }
    return true;
}

/* The same for any number of copies of the atom, which has just passed `fits_once`. */
static bool fits_repeated(check *atom) {
    bool has_any_grown = true;
    for (uint32_t pass = 1; has_any_grown; pass++) {
        has_any_grown = false;
        for (gr_element x = (gr_element)atom->monoid->order; x--;) {
            if (atom->changed_at[atom->by_atom[x]] + 1 < pass) continue;
            bool has_grown = false;
            if (gr_is_spent(atom->effort) || !take_in(atom, x, &has_grown)) return false;
            if (has_grown) atom->changed_at[x] = pass, has_any_grown = true;
        }
    }
    return true;
}

/* Which of the elements from `first` to before `end` the atom is proved to have. */
static gr_element verify_atom(gr_effort *effort, gr_pool *pool, gr_verifier *verifier,
                              const gr_pretence *pretence, size_t index, gr_element first,
                              gr_element end) {
    gr_task *task = effort->task;
    size_t order = pretence->monoid->order, words = gr_words_for(order), bytes = 8 * words;
    uint64_t *block = gr_alloc(task, &task->scratch, 1, bytes + 3 * order * sizeof(gr_element));
    gr_element *lists = (gr_element *)(block + words);
    check atom = {effort, pretence->monoid, verifier->unwon,  words, block,
                  lists,  lists + order,    lists + 2 * order};
    gr_elements options = gr_option_elements(effort, pretence, index);
    find_wins(&atom, options);
    gr_free(&task->scratch, options.items);

    gr_element element = first;
    uint32_t earlier = gr_find_interned(&verifier->wins, atom.wins, bytes);
    if (earlier != GR_NOT_INTERNED) {
        element = verifier->element_by_wins.items[earlier];
    } else {
        while (element < end && !fits_once(&atom, element)) element++;
        if (element < end && !fits_repeated(&atom)) element = end;
        gr_intern(task, pool, &verifier->wins, atom.wins, bytes);
        GR_PUSH(task, pool, verifier->element_by_wins, element);
    }
    gr_free(&task->scratch, block);
    return first <= element && element < end ? element : GR_NO_ELEMENT;
}

bool gr_verify(gr_effort *effort, gr_pool *pool, gr_verifier *verifier,
               const gr_pretence *pretence) {
    const gr_monoid *monoid = pretence->monoid;
    size_t words = gr_words_for(monoid->order);
    gr_free_verifier(pool, verifier);
    verifier->unwon = gr_alloc(effort->task, pool, monoid->order, words * sizeof(uint64_t));
    for (size_t x = 0; x < monoid->order; x++) verifier->unwon[x * words] = !monoid->is_losing[x];
    bool holds = !monoid->is_losing[0];
    for (size_t i = 0; holds && i < pretence->elements.count; i++) {
        gr_element guessed = pretence->elements.items[i];
        holds = verify_atom(effort, pool, verifier, pretence, i, guessed, guessed + 1) == guessed;
    }
    if (!holds && !gr_is_spent(effort))
        gr_fail(effort->task, GR_RULE,
                "a misère quotient failed its check, which is a fault in grundy");
    return holds;
}

gr_element gr_verify_next(gr_effort *effort, gr_pool *pool, gr_verifier *verifier,
                          const gr_pretence *pretence) {
    return verify_atom(effort, pool, verifier, pretence, pretence->elements.count, 0,
                       (gr_element)pretence->monoid->order);
}
