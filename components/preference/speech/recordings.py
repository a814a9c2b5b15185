"""Finding and labelling recordings of single words."""

import glob
import re
from dataclasses import dataclass
from pathlib import Path

import sim

from ..arrays import Floats

_SUFFIXES = (".wav", ".flac")
_OTHER_SOUND = (".aif", ".aiff", ".m4a", ".mp3", ".ogg", ".opus")
_SET = re.compile(r"(?i)(train(ing)?|test(ing)?|val|valid(ation)?|dev|eval)([ _-]?(set|data))?")


@dataclass(frozen=True)
class Recording:
    """One utterance: where it came from, the word that it holds, and its samples."""

    name: str
    word: str
    sound: Floats


def find_recordings(
    where: str | Path, folder: Path = Path(), key: str = "", *, copied: bool = False
) -> dict[Path, str]:
    """Each WAV or FLAC file with its word, in order of path.

    A file in a sub-folder of the folder named, or of the fixed part of the glob, takes the name
    of the folder that it is in. Any other takes its own name up to the first underscore.
    Unless the files were `copied` by a run, folders that cannot be words are passed over.
    """
    root, pattern = folder, list(Path(where).expanduser().parts)
    # What exists is taken as it is written, though it may hold brackets.
    while pattern and (root / pattern[0]).is_dir():
        root /= pattern.pop(0)
    matches = [root.joinpath(*pattern)]
    if not matches[0].exists():
        found = glob.glob("/".join(pattern), root_dir=root, recursive=True)  # noqa: PTH207
        matches = [root / match for match in found]

    words, others = {}, []
    for match in matches:
        for path in match.rglob("*") if match.is_dir() else [match]:
            below = path.relative_to(root)
            hidden = any(part.startswith(".") for part in below.parts)
            hidden |= not copied and any(_is_aside(root / each) for each in below.parents[:-1])
            if path.suffix.lower() in _SUFFIXES and not hidden and not path.is_dir():
                words[path] = path.stem.split("_")[0] if path.parent == root else path.parent.name
            elif path.suffix.lower() in _OTHER_SOUND and not hidden:
                others.append(path)
    read = {path.with_suffix("") for path in words}
    for path in sorted(path for path in others if path.with_suffix("") not in read):
        problem = f'"{path}" is not WAV or FLAC, and would be left out.'
        raise sim.InputError(f'{problem} Convert it, or name a glob such as "*.wav".', key)
    if not words:
        raise sim.InputError(
            f'"{where}" holds no WAV or FLAC file. Name a folder of them, or a glob.', key
        )
    if (
        not copied
        and len(found_words := set(words.values())) > 1
        and all(map(_SET.fullmatch, found_words))
    ):
        raise sim.InputError(
            f'the folders in "{where}" ({", ".join(sorted(found_words))}) are sets, not words. '
            "Name one in `train` and another in `test`.",
            key,
        )
    return dict(sorted(words.items()))


def _is_aside(folder: Path) -> bool:
    """Whether a folder is like `_background_noise_`, the system's own, or a run's."""
    return folder.name.startswith(("_", "@", "$")) or (folder / "run.json").is_file()
