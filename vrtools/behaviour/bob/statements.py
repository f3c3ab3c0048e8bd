"""Statements, compiled to closures that give None, or a signal to leave a loop or the function."""

from vrtools.behaviour.bob.calls import LAST
from vrtools.behaviour.bob.expressions import Expressions
from vrtools.behaviour.bob.syntax import Syntax
from vrtools.behaviour.bob.values import Code, Fault, Frame

_BREAK, _CONTINUE, _RETURN = 1, 2, 3
_LAP = 8  # Steps for going round a loop.


class Statements(Expressions):
    """Each value that a statement computes is left in the frame: a function gives the last one."""

    _loops = 0  # How many enclose the statement in hand.

    def _noted(self, tree: Syntax, signal: int | None = None) -> Code:
        """An expression as a statement."""
        code, line = self.compile(tree), getattr(tree.meta, "line", self.line)

        def evaluate(frame: Frame) -> int | None:
            try:
                frame[LAST] = code(frame)
            except Fault as fault:
                fault.line = fault.line or line
                raise
            return signal

        return evaluate

    def _block(self, *trees: Syntax) -> Code:
        statements = [self.compile(tree) for tree in trees]

        def block(frame: Frame) -> int | None:
            for statement in statements:
                if signal := statement(frame):
                    return signal
            return None

        return statements[0] if len(statements) == 1 else block

    def _evaluate(self, tree: Syntax | None) -> Code:
        return self._noted(tree) if tree else self._nil()

    def _return(self, tree: Syntax | None) -> Code:
        return self._noted(tree or Syntax("nil", []), _RETURN)

    def _break(self, signal: int = _BREAK) -> Code:
        if not self._loops:
            raise self.error(f"'{'break' if signal == _BREAK else 'continue'}' belongs inside a loop")
        return lambda frame: signal

    def _continue(self) -> Code:
        return self._break(_CONTINUE)

    def _if(self, condition: Syntax, then: Syntax, otherwise: Syntax | None) -> Code:
        # A ladder of `else if` is one flat list, however long it is.
        branches = [(self._noted(condition), self.compile(then))]
        while otherwise and otherwise.data == "if":
            condition, then, otherwise = otherwise.children  # type: ignore[assignment]
            branches.append((self._noted(condition), self.compile(then)))
        fallback = self.compile(otherwise) if otherwise else None

        def branch(frame: Frame) -> int | None:
            for test, body in branches:
                test(frame)
                if frame[LAST]:
                    return body(frame)
            return fallback(frame) if fallback else None

        return branch

    def _while(self, condition: Syntax, body: Syntax) -> Code:
        return self._for(None, condition, None, body)

    def _do(self, body: Syntax, condition: Syntax) -> Code:
        return self._for(None, condition, None, body, test_first=False)

    def _for(
        self,
        first: Syntax | None,
        condition: Syntax | None,
        then: Syntax | None,
        repeated: Syntax,
        test_first: bool = True,
    ) -> Code:
        begin, before = self._evaluate(first), self.cost
        test, advance = (self._noted(tree) if tree else None for tree in (condition, then))
        self._loops += 1
        body = self.compile(repeated)
        self._loops -= 1
        meter, cost, self.cost = self.meter, self.cost - before + _LAP, before

        def loop(frame: Frame) -> int | None:
            begin(frame)
            testing = test if test_first else None
            while True:
                meter.steps -= cost
                if meter.steps < 0:
                    raise meter.exhausted()
                if testing:
                    testing(frame)
                    if not frame[LAST]:
                        return None
                if (signal := body(frame)) and signal != _CONTINUE:
                    return None if signal == _BREAK else signal
                if advance:
                    advance(frame)
                testing = test

        return self._located(loop)
