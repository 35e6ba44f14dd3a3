#!/usr/bin/env python3
"""Times the kernels of a file of cases on the GPU, and prints the cases with their times.

usage: kernels.py CASES.jsonl > TIMED.jsonl

Each kernel is called `k`. Every pointer gets an allocation of its own, which holds the byte 0x3c
unless the scenario's `data` gives element `i`.
"""

import json
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

from measure import measure

ALLOCATION = 1 << 30
POINTERS = 6


def host_code(number: int, case: dict[str, Any]) -> str:
    """A namespace with the kernel, and a function `run` that fills its arrays and launches it."""
    scenario = case["scenario"]
    parameters = re.findall(r"void k\((.*?)\)", scenario["source"])[0].split(",")
    fills, steps, arguments = [], [], []
    for parameter in parameters:
        name = re.findall(r"\w+", parameter)[-1]
        if "*" not in parameter:
            arguments.append(str(scenario["args"][name]))
            continue
        element = parameter.split("*")[0].replace("const ", "").strip()
        pointer = f"({element}*)memory[{len(arguments)}]"
        arguments.append(pointer)
        steps.append(f"cudaMemset({pointer}, 0x3c, {ALLOCATION});")
        if formula := scenario.get("data", {}).get(name):
            thread = "int i = blockIdx.x * 256 + threadIdx.x;"
            fills.append(f"__global__ void _{name}({element}* p) {{ {thread} p[i] = {formula}; }}")
            steps.append(f"_{name}<<<{ALLOCATION} / 256 / sizeof({element}), 256>>>({pointer});")
    shape = ", ".join(f"dim3({', '.join(map(str, scenario[key]))})" for key in ("grid", "block"))
    steps.append(f'puts("case,{case["name"]},1"); k<<<{shape}>>>({", ".join(arguments)});')
    run = f"void run(void** memory) {{ {' '.join(steps)} }}"
    return "\n".join([f"namespace case{number} {{", scenario["source"], *fills, run, "}"])


def program(cases: list[dict[str, Any]]) -> str:
    lines = ["#include <cstdio>", *(host_code(*numbered) for numbered in enumerate(cases))]
    lines.append(f"int main() {{ void* memory[{POINTERS}];")
    lines.append(f"for (void*& pointer : memory) cudaMalloc(&pointer, {ALLOCATION});")
    lines += [f"case{number}::run(memory);" for number in range(len(cases))]
    return "\n".join([*lines, "return cudaDeviceSynchronize(); }"])


if __name__ == "__main__":
    cases = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "kernels.cu"
        source.write_text(program(cases))
        for case, (_name, _units, nanoseconds) in zip(cases, measure(source), strict=True):
            timed = case | {"microseconds": round(nanoseconds / 1000, 1)}
            print(json.dumps(timed, separators=(",", ":")))
