/* Aseprite's and TexturePacker's JSON to an atlas. Exporters add keys freely, so unknown ones are passed over. */
#pragma once

#include "assets/store.h"

/* Holds the file at a path that is already joined. A sheet names images, so the loader lends this to its reader. */
typedef ag_asset ag_acquire_fn(ag_store *store, ag_asset_kind kind, const char *path, ag_error *error);

bool ag_atlas_read(ag_atlas *atlas, ag_store *store, ag_acquire_fn *acquire, ag_sources *sources, const char *path,
                   ag_error *error);
