"""Tensors and operators as opsem's command line spells them."""

import ast
import json
from typing import Any

import numpy as np

from driver.errors import OracleError
from runners.protocol import Tensor


def literal(tensor: Tensor) -> str:
    def text(item: Any) -> str:
        return f"[{','.join(map(text, item))}]" if np.ndim(item) else str(item).lower()

    return f"{tensor.dtype}:{text(tensor.array[()])}"


def parse_literal(text: str) -> Tensor:
    dtype, _, data = text.partition(":")
    try:
        return Tensor.of(json.loads(data.replace("nan", "NaN").replace("inf", "Infinity")), dtype)
    except (ValueError, TypeError, OverflowError) as error:
        raise OracleError(f"{text!r} is no tensor such as int32:[-3,3]: {error}") from None


def parse_operator(text: str) -> tuple[str, dict[str, Any]]:
    """The name and the attributes of `paddle.round(decimals=1)`."""

    def value(node: ast.expr) -> Any:
        if isinstance(node, ast.Name):
            return {"true": True, "false": False}.get(node.id.lower(), node.id)
        return ast.literal_eval(node)

    try:
        call = ast.parse(text, mode="eval").body
        keywords = call.keywords if isinstance(call, ast.Call) else []
        return text.partition("(")[0], {str(each.arg): value(each.value) for each in keywords}
    except (SyntaxError, ValueError):
        raise OracleError(f"{text!r} is no operator such as paddle.round(decimals=1)") from None
