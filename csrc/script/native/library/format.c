/* string.format. */
#include <ctype.h>
#include <stdio.h>

#include "script/native/library/library.h"

/* The widest is a float of 309 digits with 99 decimals. */
enum { LONGEST_SPECIFIER = 16, LONGEST_ITEM = 512 };

static const char *after_two_digits(const char *at) {
    for (int i = 0; i < 2 && *at >= '0' && *at <= '9'; i++) at++;
    return at;
}

/* Lua allows each conversion its own flags, and two digits each of width and precision. */
static void check_modifiers(gr_run *run, const char *modifiers, const char *flags,
                            bool takes_precision) {
    modifiers = after_two_digits(modifiers + strspn(modifiers, flags));
    if (takes_precision && *modifiers == '.') modifiers = after_two_digits(modifiers + 1);
    gr_require(run, !*modifiers);
}

static void append_quoted(gr_run *run, gr_builder *text, gr_any value) {
    if (!GR_IS_STRING(value)) {
        gr_require(run, value.tag <= GR_INTEGER && value.bits != (uint64_t)INT64_MIN);
        gr_append_value(run, text, gr_to_string(run, value));
        return;
    }
    gr_text string = gr_text_of(&value);
    gr_append(run, text, "\"", 1);
    for (size_t i = 0; i < string.length; i++) {
        int letter = (unsigned char)string.start[i];
        bool digit_follows = i + 1 < string.length && isdigit((unsigned char)string.start[i + 1]);
        char escape[8] = {'\\', (char)letter};
        if (letter == '"' || letter == '\\' || letter == '\n')
            gr_append(run, text, escape, 2);
        else if (iscntrl(letter))
            gr_append(
                run, text, escape,
                (size_t)snprintf(escape, sizeof escape, "\\%0*d", digit_follows ? 3 : 1, letter));
        else
            gr_append(run, text, string.start + i, 1);
    }
    gr_append(run, text, "\"", 1);
}

/* `specifier` is "%" and the modifiers, with room for more. */
static int print_item(gr_run *run, char *item, char *specifier, char conversion, gr_any value) {
    char *end = specifier + strlen(specifier);
    if (strchr("diuoxX", conversion)) {
        const char *flags = strchr("di", conversion) ? "-+0 " : conversion == 'u' ? "-0" : "-#0";
        check_modifiers(run, specifier + 1, flags, true);
        end[0] = end[1] = 'l', end[2] = conversion;
        return snprintf(item, LONGEST_ITEM, specifier, (long long)gr_check_integer(run, value));
    }
    if (strchr("aAeEfgG", conversion)) {
        check_modifiers(run, specifier + 1, "-+ #0", true);
        *end = conversion;
        return snprintf(item, LONGEST_ITEM, specifier, gr_check_float(run, value));
    }
    gr_require(run, (conversion == 's' || conversion == 'c') &&
                        specifier[1 + strspn(specifier + 1, "-")] != '0');
    check_modifiers(run, specifier + 1, "-", conversion == 's');
    *end = conversion;
    if (conversion == 'c')
        return snprintf(item, LONGEST_ITEM, specifier, (int)gr_check_integer(run, value));
    char terminated[LONGEST_ITEM] = {0};
    value = gr_to_string(run, value);
    gr_text string = gr_text_of(&value);
    gr_require(run, string.length < sizeof terminated && !memchr(string.start, 0, string.length));
    memcpy(terminated, string.start, string.length);
    return snprintf(item, LONGEST_ITEM, specifier, terminated);
}

GR_BUILTIN(format) {
    gr_text template = GR_TEXT_ARGUMENT(0);
    const char *at = template.start, *end = at + template.length;
    gr_builder text = {0};
    size_t next = 1;
    for (const char *percent; at < end && (percent = memchr(at, '%', (size_t)(end - at))); at++) {
        gr_append(run, &text, at, (size_t)(percent - at));
        gr_spend(run, 20);
        for (at = percent + 1; at < end && *at < 'A' && *at != '%';) at++;
        gr_require(run, at < end && at - percent < LONGEST_SPECIFIER &&
                            !memchr(percent, 0, (size_t)(at - percent)));
        bool is_bare = at == percent + 1;
        if (is_bare && *at == '%') {
            gr_append(run, &text, at, 1);
            continue;
        }
        gr_require(run, next < count);
        gr_any value = arguments[next++];
        if (is_bare && (*at == 's' || (*at == 'd' && value.tag == GR_INTEGER))) {
            gr_append_value(run, &text, gr_to_string(run, value));
        } else if (is_bare && *at == 'q') {
            append_quoted(run, &text, value);
        } else {
            char specifier[LONGEST_SPECIFIER + 4] = {0}, item[LONGEST_ITEM];
            memcpy(specifier, percent, (size_t)(at - percent));
            gr_append(run, &text, item, (size_t)print_item(run, item, specifier, *at, value));
        }
    }
    gr_append(run, &text, at, (size_t)(end - at));
    return gr_one(run, gr_built(&text));
}

const gr_builtin gr_format_library[] = {{format, NULL, "string.format"}, {NULL, NULL, NULL}};
