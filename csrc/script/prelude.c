/* Keeps the text of the headers that generated programs need, so that they always match this core.
 * The paths are from the root of the project, where both make and LuaRocks run the compiler. */
#include "script/native/inline.h"
#include "script/program.h"

#ifdef __APPLE__
#define BEGIN ".pushsection __TEXT,__const\n.private_extern _gr_prelude\n_gr_prelude:\n"
#else
#define BEGIN ".pushsection .rodata\n.globl gr_prelude\n.hidden gr_prelude\ngr_prelude:\n"
#endif

__asm__(BEGIN ".incbin \"csrc/script/native/abi.h\"\n"
              ".incbin \"csrc/script/native/inline.h\"\n"
              ".byte 0\n"
              ".popsection\n");
