#include "import/import.h"
#include "commands/commands.h"

#include <stdio.h>

bool run_import(const options *given, ag_error *error) {
    import_job job = {.path = given->files[0], .out = given->out, .error = error};
    bool ok = import_file(&job);
    if (ok) {
        print_notes(&job);
    }
    if (ok && job.is_sheet) {
        printf("Made %s. Name it as an element's \"sheet\".\n", job.out);
    } else if (ok) {
        printf("Made %s. Open it with `afterglow play`.\n", job.out);
    }
    job_free(&job);
    return ok;
}
