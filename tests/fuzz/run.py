"""Fuzzes one parser with atheris, in an editable install: `python -m tests.fuzz.run TARGET FOLDER [SECONDS]`.

The corpus grows in FOLDER/corpus. A finding is any exception but JkilnError, an input that takes more than
MOST_SECONDS of CPU time, or one that passes MOST_MEMORY. The run carries on past findings, and keeps the shortest
input for each place of failure in FOLDER/findings, with its traceback. It exits with 1 if there are any.
"""

import os
import random
import re
import resource
import signal
import sys
import traceback
from pathlib import Path

import atheris

MOST_SECONDS = 3
MOST_MEMORY = 2 << 30
MOST_INPUT_BYTES = 4096


def _hang(*_):
    raise SystemExit("hang")  # no `except Exception` or `except OSError` swallows it


def _keep(folder, data, error):
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    path = folder / f"{type(error).__name__}-{Path(frames[-1].filename).stem}-{frames[-1].lineno}"
    if not path.exists() or len(data) < path.stat().st_size:
        path.write_bytes(data)
        path.with_suffix(".txt").write_text(
            "".join(traceback.format_exception(error, limit=-30)), errors="replace"
        )


def _mutate_words(data, most, seed):
    """Changing bytes alone seldom gets Java past the parser."""
    chance = random.Random(seed)
    pieces = re.findall(rb"\w+|\s+|.", data, re.DOTALL)
    words = [at for at, piece in enumerate(pieces) if piece[:1].isalnum()]
    if not words or chance.random() < 0.25:
        return atheris.Mutate(data, most)
    at, other = chance.choice(words), chance.choice(words)
    if chance.random() < 0.5:
        pieces[at] = pieces[other]
    else:  # a member or a statement goes elsewhere too
        parts = re.split(rb"(?<=[;{}])", data)
        start = chance.randrange(len(parts))
        parts.insert(chance.randrange(len(parts)), b"".join(parts[start : start + chance.randint(1, 3)]))
        pieces = parts
    return b"".join(pieces)[:most]


def main(name, folder, seconds="600"):
    with atheris.instrument_imports(
        include=["jkiln.header", "jkiln.classfile", "jkiln.bpf.kernel", "jkiln.compile.argfiles"]
    ):
        from jkiln.diagnostics import JkilnError
        from tests.fuzz.targets import TARGETS

    target, seeds = TARGETS[name]
    corpus, findings = Path(folder, "corpus", name), Path(folder, "findings", name)
    for made in (corpus, findings):
        made.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)

    def one_input(data):
        signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS)
        try:
            target(data)
        except JkilnError:
            pass
        except (Exception, SystemExit) as error:
            _keep(findings, data, error)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    if os.fork() == 0:  # libFuzzer ends its process without returning
        signal.signal(signal.SIGVTALRM, _hang)
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
        flags = [
            f"-max_total_time={seconds}",
            f"-max_len={MOST_INPUT_BYTES}",
            f"-artifact_prefix={findings}/",
        ]
        mutator = {"custom_mutator": _mutate_words} if name == "java" else {}
        atheris.Setup([sys.argv[0], str(corpus), *flags], one_input, **mutator)
        atheris.Fuzz()
    os.wait()
    found = sorted(path for path in findings.iterdir() if path.suffix != ".txt")
    print(f"{len(found)} findings", *found, sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
