"""Time cutline beside its peers, and print the figures as Markdown."""

import argparse
from collections import defaultdict
from importlib import import_module
from time import perf_counter

from . import document

# Each section, and the table of docs/performance.md that it fills.
SECTIONS = {
    "ranking": "core",
    "inputs": "core",
    "features": "core",
    "goals": "core",
    "classes": "core",
    "monitoring": "core",
    "widgets": "widgets",
    "binclass": "widgets",
    "notebook": "widgets",
    "pointer": "widgets",
    "warehouse": "resources",
    "resources": "resources",
}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default all")
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section {unknown.pop()!r}; choose from {', '.join(SECTIONS)}")

    machine, by_block = document.machine(), defaultdict(list)
    print(machine)
    for name in arguments.sections or SECTIONS:
        start = perf_counter()
        found = list(import_module(f"benchmarks.{name}").run())
        results = [item for item in found if isinstance(item, document.Result)]
        for result in results:
            by_block["leading" if result.leading else SECTIONS[name]].append(result)
        print(
            f"\n## {name} ({perf_counter() - start:.0f} s)",
            *(item for item in found if isinstance(item, str)),
            document.table([result.record() for result in results]),
            sep="\n\n",
            flush=True,
        )
    if arguments.write:
        document.rewrite(machine, by_block)


if __name__ == "__main__":
    main()
