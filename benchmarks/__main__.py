"""Runs the suites and prints their tables."""

import argparse
import importlib

from benchmarks import page, report
from benchmarks.harness import open_bench

SUITES = ("compiles", "interfaces", "headers", "incremental", "builds", "bindings", "ebpf", "bazel")

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)} (default: all)")
parser.add_argument("--write", action="store_true", help="put the results in docs/performance.md")
options = parser.parse_args()
for name in options.suites or SUITES:
    suite = importlib.import_module(f"benchmarks.{name}")
    with open_bench() as bench:
        bench.start_warm()
        table = report.table(list(suite.measure(bench)))
    print(f"## {suite.TITLE}\n\n{table}", flush=True)
    if options.write:
        page.write(name, table)
        page.write("hardware", page.hardware())
