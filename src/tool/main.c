#include "buffer.h"
#include "commands/commands.h"
#include "platform.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static const command commands[] = {
    {"play", "[EFFECT or FOLDER] [OPTION...]", "Open the tuner: play an effect and edit it.", run_play, PLAY, 0, 1},
    {"new", "FILE", "Start an effect from a template.", run_new, 0, 1, 1},
    {"import", "FILE --out OUT.json", "Convert an effect of Particle Designer or Effekseer, or an atlas.", run_import,
     IMPORT, 1, 1},
    {"check", "FILE... [OPTION...]", "Load effects and report their mistakes.", run_check, CHECK, 1, INT_MAX},
    {"render", "EFFECT --out FILE [OPTION...]", "Make a picture, an animation or a sprite sheet, with no display.",
     run_render, RENDER, 1, 1},
    {"trace", "EFFECT [OPTION...]", "Answer each line of a take, or of standard input, with what is drawn, as JSON.",
     run_trace, TRACE, 1, 1},
    {"profile", "EFFECT [OPTION...]", "Measure what an effect and each of its elements cost.", run_profile, PROFILE, 1,
     1},
};

static void print_usage(FILE *stream) {
    fputs("Usage: afterglow COMMAND [ARGUMENT...]\n\n", stream);
    for (int i = 0; i < COUNT_OF(commands); i++) {
        fprintf(stream, "  %-9s%s\n", commands[i].name, commands[i].summary);
    }
    fputs("\nAn effect is a JSON file, or the name of one in the gallery, such as dash_trail.\n"
          "`afterglow COMMAND --help` lists a command's options; `afterglow --version` prints the version.\n",
          stream);
}

int main(int count, char **arguments) {
    prepare_streams();
    const char *word = count > 1 ? arguments[1] : "";
    for (int i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(word, commands[i].name) == 0) {
            return run_command(&commands[i], count - 1, arguments + 1);
        }
    }
    if (strcmp(word, "--version") == 0) {
        puts("afterglow " AG_VERSION);
        return 0;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
        print_usage(stdout);
        return 0;
    }
    if (count > 1) {
        fprintf(stderr, "afterglow: error: there is no command \"%s\"\n", word);
    }
    print_usage(stderr);
    return 2;
}
