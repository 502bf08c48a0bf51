"""Modifiers to a roll, each with its cause."""

Reasons = list[tuple[str, int]]


def applying(*cases: tuple[str, int, bool]) -> Reasons:
    """Of causes with their sizes, those whose condition holds."""
    return [(cause, size) for cause, size, holds in cases if holds]


def total(reasons: Reasons) -> int:
    return sum(size for _, size in reasons)


def explain(reasons: Reasons) -> str:
    listed = ", ".join(f"{cause} {size:+}" for cause, size in reasons if size)
    return f" ({listed})" if listed else ""
