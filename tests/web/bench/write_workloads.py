"""Writes the effects, textures and settings of the browser's benchmark to a folder. Needs tests/bench on the path."""

import json
import sys
from pathlib import Path

import variety
from art import HEIGHT, WIDTH, write_textures
from workloads import FOUNTAIN, Json, setting_words

SEED = 1


def read_emitter(line: str) -> Json:
    """Undoes `setting_words`."""
    settings = dict(word.split("=") for word in line.split())
    lists = {"lifetime", "speed", "sizes", "colors"}
    return {key: text if key == "texture" else json.loads(f"[{text}]" if key in lists else text)
            for key, text in settings.items()}


def describe(settings: Json, texts: list[str], lines: list[str]) -> Json:
    each = len(lines) // len(texts)
    effects = [{"text": text, "emitters": [read_emitter(line) for line in lines[i * each : (i + 1) * each]]}
               for i, text in enumerate(texts)]
    return {"warm": settings["warm"], "circles": "circles" in settings, "width": WIDTH, "height": HEIGHT, "effects": effects}


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_textures(folder)
    many = variety.scene(SEED)
    jet = FOUNTAIN.settings | {"additive": 0, "drag": 0, "spin": 0, "binds_rate": 1, "binds_opacity": 0}
    workloads = {
        "variety": describe(many.settings, [many.files[name] for name in many.settings["effect"]],
                            many.files[many.settings["emitters"]].splitlines()),
        "fountain": describe(jet, [json.dumps(FOUNTAIN.effect)], [" ".join(setting_words(jet))]),
    }
    (folder / "workloads.json").write_text(json.dumps(workloads))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
