/* The formats that can be imported. Each fills the job's `json`, or returns false with the reason in its `error`. */
#pragma once

#include "import/job.h"
#include "import/xml.h"

/* `project` is the <EffekseerProject> of an .efkproj, or the same tree out of an .efkefc. */
bool import_effekseer(import_job *job, const xml *project);

/* `root` is a <particleEmitterConfig>, or the <dict> of a .plist. */
bool import_particle_designer(import_job *job, const xml *root);

/* A <TextureAtlas>, the <dict> of a .plist that has `frames`, and the text of an .atlas. */
bool import_sparrow_atlas(import_job *job, const xml *root);
bool import_cocos_atlas(import_job *job, const xml *root);
bool import_libgdx_atlas(import_job *job, const buffer *text);
