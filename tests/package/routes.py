"""Takes Afterglow into a game's build by each documented route, in a scratch folder outside the checkout."""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable

ROOT = Path(__file__).resolve().parents[2]
PINNED = ["cjson", "cglm", "stb", "glad", "jinja", "markupsafe"]


def run(*command: str | Path, cwd: Path | None = None, **environment: str) -> str:
    done = subprocess.run(command, cwd=cwd, env=os.environ | environment, text=True, capture_output=True)
    expect(done.returncode == 0, f"{shlex.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def expect(condition: bool, complaint: str) -> None:
    if not condition:
        sys.exit(f"failed: {complaint}")


def build(source: Path, folder: Path, *options: str) -> Path:
    run("cmake", "-G", "Ninja", "-S", source, "-B", folder, *options)
    run("cmake", "--build", folder, "--parallel", str(os.cpu_count()))
    return folder


class Routes:
    def __init__(self, scratch: Path, flags: str) -> None:
        self.scratch = scratch
        self.flags = flags
        self.game = Path(shutil.copytree(ROOT / "tests/package/game", scratch / "game"))

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def copy_of_project(self) -> Path:
        copy = self.folder() / "a copy"
        for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
            if (ROOT / name).is_file():
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, copy / name)
        return copy

    def play(self, program: Path) -> None:
        output = run(program)
        expect(output == "7 sprites, no GL\n", f"the game printed {output}")

    def build_game(self, *options: str) -> Path:
        folder = build(self.game, self.folder(), f"-DCMAKE_C_FLAGS={self.flags}", *options)
        self.play(folder / "game")
        return folder

    def use_pkg_config(self, prefix: Path, meshes: bool) -> None:
        files = next(prefix.glob("**/pkgconfig"))
        names = ["afterglow-gl"] + ["afterglow-meshes"] * meshes
        flags = run("pkg-config", "--cflags", "--libs", *names, PKG_CONFIG_PATH=str(files))
        program = self.folder() / "game"
        run(os.environ.get("CC", "cc"), self.game / "game.c", "-o", program, *["-DMESHES"] * meshes, *shlex.split(f"{self.flags} {flags}"),
            f"-Wl,-rpath,{files.parent}")
        self.play(program)

    def use_installed(self, prefix: Path, whole: bool) -> None:
        """A whole copy has afterglow::meshes and the tool."""
        self.build_game(f"-DCMAKE_PREFIX_PATH={prefix}")
        self.use_pkg_config(prefix, meshes=False)
        if whole:
            self.build_game(f"-DCMAKE_PREFIX_PATH={prefix}", "-DMESHES=meshes")
            self.use_pkg_config(prefix, meshes=True)
            elsewhere = self.folder()
            run(prefix / "bin/afterglow", "render", "dash_trail", "--out", "trail.png", cwd=elsewhere)
            expect((elsewhere / "trail.png").stat().st_size > 0, "the installed tool drew nothing from its gallery")

    def install(self, built: Path) -> Path:
        """Moves the copy after installing it, so that no path in it can be absolute."""
        first = self.folder()
        run("cmake", "--install", built, "--prefix", first)
        return first.rename(self.folder() / "moved prefix")

    def build_and_install(self, *options: str) -> tuple[Path, Path]:
        source = self.copy_of_project()
        built = build(source, self.folder(), "-DAFTERGLOW_TESTS=OFF", "-DAFTERGLOW_EXAMPLES=OFF", *options)
        return built, self.install(built)

    def static(self, packages: Path) -> None:
        built, prefix = self.build_and_install()
        self.use_installed(prefix, whole=True)
        shutil.rmtree(packages, ignore_errors=True)
        run("cpack", "-G", "TGZ;DEB", "-B", packages, cwd=built)
        shutil.rmtree(packages / "_CPack_Packages")
        shutil.rmtree(built)
        archive, deb = self.folder(), self.folder()
        run("tar", "-xf", next(packages.glob("*.tar.gz")), "-C", archive, "--strip-components=1")
        self.use_installed(archive, whole=True)
        run("apt-get", "install", "--simulate", next(packages.glob("*.deb")))
        run("dpkg-deb", "--extract", next(packages.glob("*.deb")), deb)
        self.use_installed(deb / "usr", whole=True)

    def shared(self) -> None:
        built, prefix = self.build_and_install("-DBUILD_SHARED_LIBS=ON")
        shutil.rmtree(built)
        self.use_installed(prefix, whole=True)
        run(sys.executable, ROOT / "tests/package/exports.py", *prefix.glob("**/libafterglow_*.so"))

    def subproject(self, *options: str) -> None:
        folder = self.build_game(*options)
        built = {path.name for path in folder.glob("**/*") if path.suffix in (".a", ".so")}
        expect(built == {"libafterglow_core.a", "libafterglow_gl.a"}, f"a subproject built {built}")
        cache = " ".join(re.findall(r"^\w+", (folder / "CMakeCache.txt").read_text().lower(), re.MULTILINE))
        for package in ["glfw", "webp", "imgui", "cmocka", "assimp", "sdl2", "expat", "zlib", "tiff", "cxx_compiler"]:
            expect(package not in cache, f"a subproject looked for {package}")

    def unity(self) -> None:
        """Only configures: the route `subdirectory` builds and runs such a game."""
        for source, option, wanted in [(self.game, f"-DFOLDER={ROOT}", {"game.dir"}), (ROOT, "-DAFTERGLOW_TESTS=OFF", set())]:
            folder = self.folder()
            run("cmake", "-G", "Ninja", "-S", source, "-B", folder, "-DCMAKE_UNITY_BUILD=ON", option)
            merged = {path.parent.name for path in folder.glob("**/Unity")}
            expect(merged == wanted, f"a unity build merges the files of {merged}")

    def fetch_content(self) -> None:
        copy = self.copy_of_project()
        run("git", "init", "--initial-branch=main", cwd=copy)
        run("git", "add", ".", cwd=copy)
        run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "Copy", cwd=copy)
        self.subproject(f"-DURL={copy.as_uri()}")

    def pinned(self, sources: Path) -> None:
        options = [f"-DFETCHCONTENT_SOURCE_DIR_AFTERGLOW_{name.upper()}={sources / name}" for name in PINNED]
        options += ["-DAFTERGLOW_FETCH=ON", "-DFETCHCONTENT_FULLY_DISCONNECTED=ON"]
        game = self.build_game(f"-DFOLDER={ROOT}", *options) / "game"
        expect("cjson" not in run("ldd", game), "the game uses the installed cJSON")
        for shared in ["OFF", "ON"]:
            _, prefix = self.build_and_install("-DAFTERGLOW_TOOL=OFF", "-DAFTERGLOW_MESHES=OFF",
                                               "-DCMAKE_BUILD_TYPE=Debug", f"-DBUILD_SHARED_LIBS={shared}", *options)
            self.use_installed(prefix, whole=False)
        run(sys.executable, ROOT / "tests/package/exports.py", *prefix.glob("**/libafterglow_*.so"))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev package", description=__doc__)
    parser.add_argument("names", nargs="*", help="static, shared, subdirectory, unity, fetch-content or pinned (all)")
    parser.add_argument("--sources", type=Path, help="the folder with a copy of each pinned dependency")
    parser.add_argument("--packages", type=Path, help="where the archive and the .deb go")
    parser.add_argument("--built", type=Path, help="only install this finished build, and use that")
    parser.add_argument("--sanitize", help="the sanitizers of that build")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        routes = Routes(Path(scratch), f"-fsanitize={options.sanitize}" if options.sanitize else "")
        if options.built:
            routes.use_installed(routes.install(options.built), whole=True)
            return
        steps: dict[str, Callable[[], None]] = {
            "static": lambda: routes.static(options.packages.resolve()),
            "shared": routes.shared,
            "subdirectory": lambda: routes.subproject(f"-DFOLDER={routes.copy_of_project()}", "-DCMAKE_UNITY_BUILD=ON"),
            "unity": routes.unity,
            "fetch-content": routes.fetch_content,
            "pinned": lambda: routes.pinned(options.sources.resolve()),
        }
        for name in options.names or steps:
            expect(name in steps, f"there is no route named {name}")
            print(f"trying {name}", flush=True)
            steps[name]()
        print("every route works")


if __name__ == "__main__":
    main()
