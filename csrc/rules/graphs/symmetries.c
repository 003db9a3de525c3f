#include "rules/graphs/symmetries.h"

#include "base/map.h"

/* Each listed automorphism is tried on each part that is searched. */
enum { LONGEST_SHIFT = 64, MOST_AUTOMORPHISMS = 255 };

static bool is_shift(gr_task *task, const gr_matrix *graph, size_t shift) {
    size_t movable = graph->order - shift;
    for (size_t vertex = 0; vertex < movable; vertex++) {
        uint64_t lowered[GR_SYMMETRY_WORDS];
        gr_copy_key(lowered, gr_row(graph, vertex + shift), graph->words);
        gr_shift(lowered, shift, graph->words);
        gr_work(task, 5 * graph->words);
        for (size_t i = 0; i < graph->words; i++) {
            uint64_t changed = lowered[i] ^ gr_row(graph, vertex)[i];
            if (changed && 64 * i + gr_lowest(changed) < movable) return false;
        }
    }
    return true;
}

void gr_find_symmetries(gr_task *task, gr_pool *pool, const gr_matrix *graph, gr_group group,
                        gr_symmetries *out) {
    for (size_t shift = 1; !out->shift && shift <= LONGEST_SHIFT && 2 * shift <= graph->order;
         shift++)
        if (is_shift(task, graph, shift)) out->shift = shift;
    size_t count = 1 + MOST_AUTOMORPHISMS;
    out->images = gr_list_group(task, pool, group, graph->order, &count) + graph->order;
    out->count = count - 1;
}

void gr_least_image(const gr_matrix *graph, const gr_symmetries *symmetries, const uint64_t *part,
                    uint64_t *least) {
    size_t words = graph->words;
    gr_copy_key(least, part, words);
    if (!symmetries->count) return;
    uint16_t vertices[GR_SYMMETRY_VERTICES];
    size_t count = gr_list(part, words, vertices);
    for (size_t n = 0; n < symmetries->count; n++) {
        const uint16_t *images = symmetries->images + n * graph->order;
        uint64_t image[GR_SYMMETRY_WORDS] = {0};
        for (size_t i = 0; i < count; i++) gr_add(image, images[vertices[i]]);
        gr_lower_part(symmetries, image, words);
        size_t last = words - 1;
        while (last && image[last] == least[last]) last--;
        if (image[last] < least[last]) gr_copy_key(least, image, words);
    }
}

/* Most parts fail at their first vertices. */
bool gr_reversal_mirrors(const gr_matrix *graph, const uint64_t *part) {
    size_t words = graph->words, sum = gr_first(part) + gr_length(part, words) - 1;
    for (size_t i = 0; i < words; i++)
        for (uint64_t rest = part[i]; rest; rest &= rest - 1) {
            size_t vertex = 64 * i + gr_lowest(rest), image = sum - vertex;
            if (!gr_has(part, image) || image == vertex || gr_has(gr_row(graph, vertex), image))
                return false;
        }
    for (size_t i = 0; i < words; i++)
        for (uint64_t rest = part[i]; rest; rest &= rest - 1) {
            size_t vertex = 64 * i + gr_lowest(rest);
            for (size_t j = 0; j <= i; j++)
                for (uint64_t near = gr_row(graph, vertex)[j] & part[j]; near; near &= near - 1)
                    if (!gr_has(gr_row(graph, sum - vertex), sum - (64 * j + gr_lowest(near))))
                        return false;
        }
    return true;
}

void gr_find_leaders(const gr_matrix *graph, const gr_symmetries *symmetries, const uint64_t *part,
                     uint64_t *leaders) {
    gr_copy_key(leaders, part, graph->words);
    if (!symmetries->count) return;
    uint16_t vertices[GR_SYMMETRY_VERTICES];
    size_t count = gr_list(part, graph->words, vertices);
    for (size_t n = 0; n < symmetries->count; n++) {
        const uint16_t *images = symmetries->images + n * graph->order;
        size_t kept = 0;
        while (kept < count && gr_has(part, images[vertices[kept]])) kept++;
        if (kept < count) continue;
        bool is_mirror = true;
        for (size_t i = 0; i < count; i++) {
            size_t vertex = vertices[i], image = images[vertex];
            if (image < vertex) gr_remove(leaders, vertex);
            is_mirror &=
                image != vertex && images[image] == vertex && !gr_has(gr_row(graph, vertex), image);
        }
        if (is_mirror) gr_empty(leaders, graph->words);
    }
}
