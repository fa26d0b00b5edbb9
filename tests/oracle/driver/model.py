"""Model mode: compares opsem with TFLite's interpreter on each quantized layer of a .tflite file."""

import os
import pickle
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from driver.casefile import Json, decode_result, encode_question
from driver.environment import ORACLE_FOLDER, Environment
from driver.errors import OracleError
from driver.live import FAILURES_SHOWN, ask_opsem
from driver.results import Values, differing, same_types
from driver.suite import Case
from runners.model_trace import Layer, Trace

FRAMEWORKS = ("tflite", "litert")
COLUMNS = ("layers", "failed", "compared", "differing", "unspecified")


def trace_model(environment: Environment, path: Path, backend: str, seed: int) -> Trace:
    if environment.framework not in FRAMEWORKS:
        raise OracleError(f"{environment.name} does not run .tflite files; {' and '.join(FRAMEWORKS)} do")
    model = path.resolve(strict=True)
    environment.install()
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "trace.pickle"
        arguments = [environment.framework, str(model), backend, str(seed), str(result)]
        process = subprocess.run(
            [environment.interpreter, "-s", "-m", "runners.tflite_layers", *arguments],
            env={**os.environ, "PYTHONPATH": str(ORACLE_FOLDER)},
            cwd=environment.prefix,
            capture_output=True,
            text=True,
            check=False,
        )
        if process.returncode != 0:
            reason = process.stderr.strip().rpartition("\n")[2]
            raise OracleError(f"{environment.name} could not run {path} ({process.returncode}): {reason}")
        trace: Trace = pickle.loads(result.read_bytes())
    if not trace.layers:
        raise OracleError(f"{path} has no quantized layer of a supported operator")
    return trace


def compare_layers(environment: Environment, trace: Trace) -> bool:
    """Prints a row per operator. True if opsem agrees on every layer."""
    questions = [encode_question(Case(layer.id, layer.call), environment) for layer in trace.layers]
    rows: defaultdict[str, Counter[str]] = defaultdict(Counter)
    failures = []
    for layer, reply in zip(trace.layers, ask_opsem(questions), strict=True):
        counts, reason = _judge(layer, reply)
        rows[layer.call.op].update(counts, layers=1, failed=int(reason is not None))
        if reason:
            failures.append(f"{layer.id}: {reason}")

    layout = f"{{:{max(map(len, rows))}}}" + " {:>11}" * len(COLUMNS)
    print(layout.format("operator", *COLUMNS))
    for op, row in (*sorted(rows.items()), ("total", sum(rows.values(), Counter[str]()))):
        print(layout.format(op, *(row[column] for column in COLUMNS)))
    if trace.skipped:
        print("not compared:", ", ".join(f"{count} {op}" for op, count in sorted(trace.skipped.items())))
    if failures:
        print(*failures[:FAILURES_SHOWN], f"FAILED: {len(failures)} layers", sep="\n")
    return not failures


def _judge(layer: Layer, reply: Json) -> tuple[dict[str, int], str | None]:
    if "unsupported" in reply:
        return {}, f"unsupported: {reply['unsupported']}"
    actual = decode_result(reply)
    if not isinstance(actual, Values):
        return {}, f"opsem gives the refusal `{actual.kind}`"
    want, got, left_open = layer.output, actual.outputs[0], actual.unspecified[0]
    if not same_types([want], actual.outputs):
        return {}, f"opsem gives {got.dtype}{list(got.shape)}, the framework {want.dtype}{list(want.shape)}"
    wrong = differing(want, got) & ~left_open
    masks = {"compared": ~left_open, "differing": wrong, "unspecified": left_open}
    counts = {column: int(mask.sum()) for column, mask in masks.items()}
    if not wrong.any():
        return counts, None
    index = wrong.argmax()
    return counts, (
        f"{wrong.sum()} of {wrong.size} elements differ; "
        f"at {index} opsem gives {got.array.flat[index]}, the framework {want.array.flat[index]}"
    )
