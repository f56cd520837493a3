/* Fills the store from files, built-ins and what the game makes, and reloads what has changed. */
#pragma once

#include "assets/store.h"

#define AG_MAX_SHADER_BYTES ((size_t)1 << 20)

/* `name` is "builtin:NAME", "game:NAME" or a path beside the file `beside`, which may be NULL. The caller gets a hold.
 */
ag_asset ag_store_acquire(ag_store *store, ag_asset_kind kind, const char *name, const char *beside, ag_error *error);

/* Like acquiring, for what the game makes. */
ag_asset ag_store_add_texture(ag_store *store, const ag_texture_desc *desc, ag_error *error);
ag_asset ag_store_add_mesh(ag_store *store, const ag_mesh_desc *desc, ag_error *error);
ag_asset ag_store_add_grid(ag_store *store, ag_asset texture, int columns, int rows, ag_error *error);

/* A round of reloads looks at each asset once: when it is acquired, or else at the finish. So nothing is built on a
 * stale one. Finishing returns whether any texture has changed. */
void ag_store_begin_round(ag_store *store, ag_outcome_fn *listener, void *context);
bool ag_store_finish_round(ag_store *store);
