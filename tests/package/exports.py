"""Fails if one of the libraries named on the command line gives a game's linker a name without ag_."""

import subprocess
import sys

# AddressSanitizer adds a marker for each global.
PREFIXES = ("ag_", "__odr_asan.ag_", "__odr_asan_gen_ag_")


def exported_names(library: str) -> list[str]:
    table = "--extern-only" if library.endswith(".a") else "--dynamic"
    command = ["nm", table, "--defined-only", "--format=just-symbols", library]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()


def main() -> None:
    for library in sys.argv[1:] or sys.exit("no library was named"):
        names = exported_names(library)
        strays = [name for name in names if not name.startswith(PREFIXES)]
        if strays or not names:
            sys.exit(f"{library} exports {', '.join(strays) or 'nothing'}")


if __name__ == "__main__":
    main()
