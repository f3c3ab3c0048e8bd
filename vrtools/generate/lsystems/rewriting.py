"""Rewriting without context, chance or parameters, as LPARSER and Fractint do it."""

from collections.abc import Mapping

from vrtools.io import limits


def rewrite(axiom: str, rules: Mapping[str, str], depth: int, where: object) -> str:
    """The string after `depth` passes. A symbol with no rule stays as it is.

    The passes are halved again and again, and what a symbol becomes in n passes is worked out once. So the
    time follows the length of the result and not the depth, and each length is known before it is built.
    """
    memo: dict[tuple[str, int], str] = {}
    written = 0

    def expand_symbol(symbol: str, passes: int) -> str:
        if passes == 1:
            return rules[symbol]
        if (symbol, passes) not in memo:
            memo[symbol, passes] = expand_text(expand_symbol(symbol, passes // 2), passes - passes // 2)
        return memo[symbol, passes]

    def expand_text(text: str, passes: int) -> str:
        nonlocal written
        symbols = sorted(set(text))
        present = {symbol: text.count(symbol) for symbol in symbols if symbol in rules}
        table = {ord(symbol): symbol for symbol in symbols}  # `translate` is slow to find one missing.
        length = len(text) - sum(present.values())
        for symbol, count in present.items():
            table[ord(symbol)] = expand_symbol(symbol, passes)
            length += count * len(table[ord(symbol)])
            limits.SYMBOLS.check(length, where)
        written += length
        limits.REWRITTEN.check(written, where)
        return text.translate(table)

    limits.SYMBOLS.check(len(axiom), where)
    result = expand_text(axiom, min(depth, limits.PASSES.most)) if depth else axiom
    limits.PASSES.check(depth, where)
    return result
