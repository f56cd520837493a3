#include "assets/foreign.h"

#include "base/error.h"
#include "base/text.h"

#define IMPORT "`afterglow import FILE --out OUT.json`"

static const char *name_xml(const char *text) {
    return strstr(text, "<Effekseer")               ? "an Effekseer project"
           : strstr(text, "<particleEmitterConfig") ? "a Particle Designer .pex"
           : strstr(text, "<TextureAtlas")          ? "a Sparrow or Starling XML atlas"
           : strstr(text, ">frames<")               ? "a cocos .plist atlas"
           : strstr(text, ">maxParticles<")         ? "a Particle Designer .plist"
                                                    : "XML";
}

static const char *name_format(const char *bytes, size_t size) {
    const char *text = bytes + strspn(bytes, " \t\r\n\xef\xbb\xbf\xfe\xff");
    text += !*text && text < bytes + size; /* big-endian UTF-16 */
    if (*text == '<' && text[1] != '<')
        return name_xml(text);
    if (ag_starts_with(text, "EFKE"))
        return "an Effekseer .efkefc";
    if (ag_starts_with(text, "bplist"))
        return "a binary .plist";
    bool is_atlas = *text != '{' && *text != '/' && (strstr(text, "xy:") || strstr(text, "bounds:"));
    return is_atlas ? "a libGDX or Spine .atlas" : NULL;
}

bool ag_refuse_foreign(const char *bytes, size_t size, const char *path, ag_error *error) {
    const char *part = ag_starts_with(bytes, "SKFE") ? "efk" : path && strstr(path, ".efkmodel") ? "efkmodel" : NULL;
    const char *format = name_format(bytes, size);
    if (format)
        ag_fail(error, AG_ERROR_CONTENT, path, "this is %s; convert it with " IMPORT, format);
    else if (part)
        ag_fail(error, AG_ERROR_CONTENT, path,
                "this is an Effekseer .%s; convert the effect's .efkefc or .efkproj with " IMPORT, part);
    return format || part;
}
