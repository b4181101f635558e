"""Time cutline beside its peers, and print the figures as Markdown."""

import argparse
from importlib import import_module

from . import document

SECTIONS = (
    "ranking",
    "inputs",
    "features",
    "widgets",
    "binclass",
    "resources",
    "pointer",
    "warehouse",
)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default all")
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section {unknown.pop()!r}; choose from {', '.join(SECTIONS)}")

    blocks, targets = {"machine": document.machine()}, []
    print(blocks["machine"])
    for name in arguments.sections or SECTIONS:
        results = list(import_module(f"benchmarks.{name}").run())
        targets += [result for result in results if not isinstance(result, str)]
        blocks[name] = "\n\n".join(result for result in results if isinstance(result, str))
        print(f"\n## {name}\n\n{blocks[name]}", flush=True)
    if targets:
        print(f"\n## targets\n\n{document.table(targets)}")
    if arguments.write:
        document.rewrite(blocks, targets)


if __name__ == "__main__":
    main()
