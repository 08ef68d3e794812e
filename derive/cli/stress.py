import re
import shlex
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

import derive
from derive.cli.output import progress_bar

if TYPE_CHECKING:
    from derive.api.stress import Stressed

_MOST_SHOWN = 3


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "target",
        nargs="?",
        metavar="KIND_OR_FILE_OR_SPEC",
        help="a kind's name, its .py file, or a spec; default: every built-in kind",
    )
    add("--seeds", type=int, default=100, metavar="N", help="how many seeds; default: 100")
    add("--seed", type=int, default=1, metavar="S", help="the first seed; default: 1")
    add("--show", action="store_true", help="test that one seed, and print its worked solution")


def run(arguments: Namespace) -> int:
    seeds = 1 if arguments.show else arguments.seeds
    with progress_bar("Testing") as progress:
        results = derive.stress(
            arguments.target, seeds=seeds, seed=arguments.seed, progress=progress
        )
    failed = [result for result in results if result.failures]
    width = max(len(result.name) for result in results)
    for result in results:
        print(f"{result.name:{width}}  {_outcome(result)}")
        _explain(result, None if arguments.show else arguments.target or result.name)
    for result in (failed or results) if arguments.show else ():
        if result.attempts:  # otherwise it could not be built, as the message above says
            print(f"\n{result.variant(arguments.seed)}", end="")
    return 1 if failed else 0


def _outcome(result: "Stressed") -> str:
    seeds = f"{len(result.seeds)} seed{'s' * (len(result.seeds) > 1)}"
    if result.failures:
        return f"FAILED on {len({failure.seed for failure in result.failures})} of {seeds}"
    return f"passed {seeds}, in at most {result.attempts} draw{'s' * (result.attempts > 1)}"


def _explain(result: "Stressed", target: str | None) -> None:
    # Failures that differ only in their numbers are one fault: the earliest seed stands for it.
    faults = {re.sub(r"-?[\d.]+", "", each.message): each for each in reversed(result.failures)}
    shown = sorted(faults.values(), key=lambda failure: failure.seed)[:_MOST_SHOWN]
    for failure in shown:
        message = failure.message.replace("\n", "\n    ")
        print(f"  seed {failure.seed} ({failure.conditions}): {message}")
    if shown and target:
        print(f"  To see it: derive stress {shlex.quote(target)} --seed {shown[0].seed} --show")
