/* Finds symmetries of a whole board that has no geometry. */
#ifndef GRUNDY_CERTIFICATES_AUTOMORPHISMS_H
#define GRUNDY_CERTIFICATES_AUTOMORPHISMS_H

#include "certificates/motions.h"

#pragma GCC visibility push(hidden)

/* Adds them to the turns. If they are many or hard to find it adds only some, which makes a proof
 * longer and no less sound. */
void gr_add_automorphisms(gr_task *task, gr_motions *motions);

#pragma GCC visibility pop
#endif
