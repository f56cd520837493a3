/* What shows for as long as its element runs: billboards, models and beams. */
#ifndef AG_ELEMENTS_BILLBOARD_H
#define AG_ELEMENTS_BILLBOARD_H

#include "elements/nursery.h"

/* Whether the instance shows it in this update, and has room for its `count` items. Call once for each row, before
 * making its items. */
bool ag_keep_showing(ag_work *work, int row, int count);

/* Makes one of its items. Each round and restart is a new birth. */
ag_birth ag_show(ag_work *work, int row);

#endif
