#!/usr/bin/env python3
"""Times every launch of a CUDA program with Nsight Compute, from empty caches, and prints CSV.

usage: measure.py rates.cu > h100-rates.csv

Before each launch the program prints `case,NAME,UNITS`. Kernels whose names begin with an
underscore are not timed.
"""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path


def measure(source: Path) -> list[tuple[str, float, float]]:
    """Each launch's name, units and nanoseconds."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "program"
        log = Path(folder) / "log.csv"
        nvcc = ["nvcc", "-O3", "--extended-lambda", "-arch=native"]
        subprocess.run([*nvcc, "-o", program, source], check=True)
        ncu = ["ncu", "--clock-control", "none", "--metrics", "gpu__time_duration.sum"]
        ncu += ["--csv", "--print-units", "base", "--log-file", str(log)]
        ncu += ["--kernel-name", "regex:^[a-z]"]
        printed = subprocess.check_output([*ncu, program], text=True)
        rows = csv.DictReader(line for line in log.read_text().splitlines() if line.startswith('"'))
        times = [float(row["Metric Value"].replace(",", "")) for row in rows]
    cases = [line.split(",") for line in printed.splitlines() if line.startswith("case,")]
    return [(name, float(units), time) for (_, name, units), time in zip(cases, times, strict=True)]


if __name__ == "__main__":
    print("case,microseconds,nanoseconds each")
    for name, units, nanoseconds in measure(Path(sys.argv[1])):
        print(f"{name},{nanoseconds / 1000:.2f},{nanoseconds / units:.4g}")
