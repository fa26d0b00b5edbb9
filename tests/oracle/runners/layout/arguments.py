"""What the runners of this family share."""

from __future__ import annotations

from dataclasses import replace

from runners.protocol import Call


def with_numeric_value(call: Call) -> Call:
    """A case spells a fill value that is not finite as text."""
    value = call.attrs.get("value")
    return replace(call, attrs={**call.attrs, "value": float(value)}) if isinstance(value, str) else call
