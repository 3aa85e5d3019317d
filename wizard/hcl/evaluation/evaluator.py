"""Expressions to nodes."""

from collections.abc import Callable, Iterator
from typing import Any, Protocol

from wizard.hcl.conversion import as_bool, as_list, as_map, as_number, as_pairs, as_string, joined, text_part, unify
from wizard.hcl.diagnostics import Invalid, Location, Undecided
from wizard.hcl.evaluation import operators
from wizard.hcl.evaluation.access import Outputs, Unexpanded, child, with_outputs
from wizard.hcl.evaluation.files import Files
from wizard.hcl.evaluation.run import Run
from wizard.hcl.functions import calling as functions
from wizard.hcl.limits import MAX_STEPS_PER_VALUE, LimitMet
from wizard.hcl.numbers import negate
from wizard.hcl.syntax import tree as syntax
from wizard.hcl.syntax.tree import Expression
from wizard.hcl.values import Node, Reference, Unknown

# The names that `for`, `dynamic`, `count` and `for_each` introduce.
Bindings = dict[str, Node]
# With their number of arguments.
_FILE_FUNCTIONS = {"file": 1, "filebase64": 1, "fileexists": 1, "templatefile": 2}


class Names(Protocol):
    def __call__(self, path: list[str | int], where: Location) -> tuple[Node, int]:
        """What the start of a path names, and how many of its items that took."""


def no_names(path: list[str | int], where: Location) -> tuple[Node, int]:
    return Node(Unknown(f"{path[0]} cannot be used here"), where), 1


class Evaluator:
    """Evaluates the expressions of one value: a local, an argument, or the blocks of one type."""

    def __init__(self, run: Run, file: str, names: Names = no_names, files: Files | None = None) -> None:
        self._files = files
        self.run = run
        self.file = file
        self._names = names
        self._steps = 0
        # Counts operations on unknowns. Any of them might fail in Terraform, which matters to `try`.
        self._doubts = 0

    def guarded(self, expression: Expression, bindings: Bindings) -> Node:
        where = Location(self.file, expression.line)
        if type(expression) is syntax.Constant:
            return self.run.constant(expression.value, where)
        return self.run.guarded(where, self.evaluate, expression, bindings)

    def evaluate(self, expression: Expression, bindings: Bindings) -> Node:
        self.spend(1)
        where = Location(self.file, expression.line)
        self.run.depth += 1
        try:
            return _HANDLERS[type(expression)](self, expression, bindings, where)
        except Undecided as error:
            self._doubts += 1
            return Node(Unknown(error.cause), where)
        finally:
            self.run.depth -= 1

    def spend(self, steps: int) -> None:
        self._steps += steps
        self.run.spend(steps)
        if self._steps > MAX_STEPS_PER_VALUE:
            raise LimitMet(MAX_STEPS_PER_VALUE, "evaluation steps for one value")

    def _constant(self, expression: syntax.Constant, bindings: Bindings, where: Location) -> Node:
        return Node(expression.value, where)

    def _unreadable(self, expression: syntax.Unreadable, bindings: Bindings, where: Location) -> Node:
        raise Undecided(expression.reason)

    def _tuple(self, expression: syntax.TupleOf, bindings: Bindings, where: Location) -> Node:
        return Node([self.evaluate(element, bindings) for element in expression.elements], where)

    def _object(self, expression: syntax.ObjectOf, bindings: Bindings, where: Location) -> Node:
        entries = {}
        sensitive = False
        for key_expression, value in expression.entries:
            key = self.evaluate(key_expression, bindings)
            sensitive |= key.sensitive
            entries[as_string(key)] = self.evaluate(value, bindings)
        return Node(entries, where).marked_if(sensitive)

    def _interpolation(self, expression: syntax.Interpolation, bindings: Bindings, where: Location) -> Node:
        parts = [self.evaluate(part, bindings) for part in expression.parts]
        self.spend(sum(part.size - 1 for part in parts))
        for part in parts:
            if part.where in self.run.blanks and isinstance(part.data, str):
                self.run.blanks[where] = self.run.blanks[part.where]
        # A null fails in a template, and an arbitrary unknown may be one.
        self._doubts += any(type(part.data) is Unknown for part in parts)
        return Node(joined(map(text_part, parts)), where).marked_if(any(part.sensitive for part in parts))

    def _traversal(self, expression: syntax.Traversal, bindings: Bindings, where: Location) -> Node:
        root, steps = expression.root, expression.steps
        if not isinstance(root, str):
            return self._follow(self.evaluate(root, bindings), steps, bindings, where)
        if root in bindings:
            return self._follow(bindings[root], steps, bindings, where)
        node, used = self._names(syntax.constant_path(expression), where)
        node = self._follow(node, steps[used - 1 :], bindings, where)
        if root != "module":
            return node
        whole = with_outputs(node)
        if whole is not node:
            self.spend(whole.size)
        return whole

    def _follow(self, node: Node, steps: list[Expression], bindings: Bindings, where: Location) -> Node:
        for step in steps:
            if isinstance(node.data, Unknown) and not isinstance(node.data, (Reference, Outputs)):
                self._doubts += 1
            if isinstance(step, syntax.Splat):
                node = self._splat(node, step, bindings, where)
            else:
                key = self.evaluate(step, bindings)
                self._doubts += not key.known
                node = child(node, key, where)
        return node

    def _splat(self, node: Node, splat: syntax.Splat, bindings: Bindings, where: Location) -> Node:
        data = node.data
        one_object = isinstance(data, Outputs) or (isinstance(data, Reference) and not data.path)
        if isinstance(data, Unexpanded) or (isinstance(data, Unknown) and not one_object):
            return node.unknown(where)
        elements = node.elements()
        if elements is None:
            elements = [node]
        self.spend(len(elements))
        results = [self._follow(element, splat.steps, bindings, where) for element in elements]
        return Node(results, where, "list" if node.kind in ("list", "set") else "").marked_if(node.marked)

    def _unary(self, expression: syntax.Unary, bindings: Bindings, where: Location) -> Node:
        operand = self.evaluate(expression.operand, bindings)
        result = not as_bool(operand) if expression.operator == "!" else negate(as_number(operand))
        return Node(result, where).marked_if(operand.sensitive)

    def _operations(self, expression: syntax.Operations, bindings: Bindings, where: Location) -> Node:
        try:
            return self._fold(expression, bindings, where)
        except Invalid:
            if expression.rest[-1][0] in ("&&", "||"):
                raise Undecided("an operand fails, which only some versions of Terraform forgive") from None
            raise

    def _fold(self, expression: syntax.Operations, bindings: Bindings, where: Location) -> Node:
        left = self.evaluate(expression.first, bindings)
        for symbol, operand in expression.rest:
            try:
                if symbol in ("&&", "||"):
                    left = self._logical(symbol == "||", left, operand, bindings, where)
                    continue
                right = self.evaluate(operand, bindings)
                self.spend(3 if left.data is None or right.data is None else left.size + right.size)
                result = Node(operators.apply(symbol, left, right), where)
                # That a secret is given tells nothing of it, and must not hide the names beside it.
                left = result.marked_if(right.data is not None and (left.sensitive or right.sensitive))
            except Undecided as error:
                # A later `&& false` can still settle the whole.
                self._doubts += 1
                left = Node(Unknown(error.cause), where)
        return left

    def _logical(self, decisive: bool, left: Node, operand: Expression, bindings: Bindings, where: Location) -> Node:
        settled = left.known and as_bool(left) == decisive
        try:
            right = self.evaluate(operand, bindings)
            settled |= right.known and as_bool(right) == decisive
        except Invalid:
            if left.known and not settled:
                raise
            # Terraform skips a failing right side since 1.12, and fails before that.
            right = Node(Unknown("an operand fails"), where)
        self._doubts += not (left.known and right.known)
        result = decisive if settled else as_bool(right if left.known else left)
        return Node(result, where).marked_if(left.sensitive or right.sensitive)

    def _conditional(self, expression: syntax.Conditional, bindings: Bindings, where: Location) -> Node:
        condition = self.evaluate(expression.condition, bindings)
        arms = [expression.if_true, expression.if_false]
        if not condition.known and _omits_null(expression):
            return self.evaluate(expression.if_true, bindings)
        taken, other = arms if as_bool(condition) else arms[::-1]
        result = self.evaluate(taken, bindings)
        if result.data is None or isinstance(result.data, (str, Unknown)):
            result = result.copy()
            result.chosen = True
            return result.marked_if(condition.sensitive)
        # The other arm's type can still convert the result: `true ? 1 : "a"` is "1".
        doubts = self._doubts
        try:
            unused = self.evaluate(other, bindings)
        except Invalid:
            unused = Node("" if isinstance(other, syntax.Interpolation) else None, where)
        self._doubts = doubts
        if unused.data is not None:
            self.spend(result.size + unused.size)
        return unify([result, unused])[0].marked_if(condition.sensitive)

    def _for(self, expression: syntax.For, bindings: Bindings, where: Location) -> Node:
        collection = self.evaluate(expression.collection, bindings)
        deciders = [collection] if collection.marked else []
        result: Any = [] if expression.key is None else {}
        for inner in self._iterations(expression, collection, bindings, deciders):
            if expression.key is None:
                result.append(self.evaluate(expression.value, inner))
                continue
            deciders.append(self.evaluate(expression.key, inner))
            group = result.setdefault(as_string(deciders[-1]), [])
            if group and not expression.grouped:
                raise Invalid("two items of a for expression have the same key")
            group.append(self.evaluate(expression.value, inner))
        if expression.key is not None:
            result = {k: Node(group, where) if expression.grouped else group[0] for k, group in result.items()}
        return Node(result, where).marked_if(any(decider.sensitive for decider in deciders))

    def _iterations(
        self, expression: syntax.For, collection: Node, bindings: Bindings, deciders: list[Node]
    ) -> Iterator[Bindings]:
        """Adds the conditions to `deciders`, the values that the shape of the result gives away."""
        inner = dict(bindings)
        pairs = as_pairs(collection)
        self.spend(len(pairs))
        for key, value in pairs:
            inner[expression.names[0]] = key
            inner[expression.names[-1]] = value
            if expression.condition is not None:
                deciders.append(self.evaluate(expression.condition, inner))
                if (deciders[-1].known or not _omits_null(expression)) and not as_bool(deciders[-1]):
                    continue
            yield inner

    def _call(self, expression: syntax.Call, bindings: Bindings, where: Location) -> Node:
        if expression.name in ("try", "can"):
            return self._attempt(expression, bindings, where)
        arguments = [self.evaluate(argument, bindings) for argument in expression.arguments]
        if expression.spread:
            arguments += as_list(arguments.pop())
        if self._files and _FILE_FUNCTIONS.get(expression.name) == len(arguments):
            result = self._from_file(self._files, expression.name, arguments, where)
        elif expression.name == "sensitive" and len(arguments) == 1:
            result = self.run.secret(arguments[0])
        else:
            result = functions.call(expression.name, arguments, where, self.spend)
        self._doubts += any(type(node.data) is Unknown for node in (result, *arguments))
        return result

    def _from_file(self, files: Files, name: str, arguments: list[Node], where: Location) -> Node:
        if name != "templatefile":
            return files.call(name, arguments[0], where)
        file, template = files.template(arguments[0])
        # A template sees only the variables that it is given, and cannot include another here.
        inner = Evaluator(self.run, file)
        text = inner.evaluate(template, as_map(arguments[1]))
        self._doubts += inner._doubts
        return Node(text.data, where).marked_if(text.sensitive)

    def _attempt(self, expression: syntax.Call, bindings: Bindings, where: Location) -> Node:
        if expression.spread or (expression.name == "can" and len(expression.arguments) != 1):
            raise Undecided(f"{expression.name}() is called in an unsupported way")
        doubts = self._doubts
        for argument in expression.arguments:
            self._doubts = doubts
            try:
                result = self.evaluate(argument, bindings)
            except Invalid:
                continue
            if self._doubts > doubts or (expression.name == "can" and isinstance(result.data, Unknown)):
                if result.known:
                    raise Undecided(f"{expression.name}() guards an expression that may fail")
                self._doubts += 1
                return result.unknown(where)
            return result if expression.name == "try" else Node(True, where)
        if expression.name == "try":
            raise Invalid("no argument of try() succeeds")
        return Node(False, where)


def _omits_null(expression: syntax.Conditional | syntax.For) -> bool:
    """`x != null ? { a = x } : {}` and `{ for a, x in … : a => x if x != null }`.

    Modules build whole bodies that way. An unknown x is kept, since an unknown attribute may be null anyway.
    """
    match expression:
        case syntax.Conditional(_, test, syntax.ObjectOf(_, [(_, kept)]), syntax.ObjectOf(_, [])):
            pass
        case syntax.For(key=key, value=kept, condition=syntax.Operations() as test) if key is not None:
            pass
        case _:
            return False
    match test:
        case syntax.Operations(_, syntax.Traversal() as tested, [("!=", syntax.Constant(_, None))]):
            return bool(path := syntax.constant_path(tested)) and path == syntax.constant_path(kept)
    return False


_HANDLERS: dict[type, Callable[[Evaluator, Any, Bindings, Location], Node]] = {
    syntax.Constant: Evaluator._constant,
    syntax.Unreadable: Evaluator._unreadable,
    syntax.TupleOf: Evaluator._tuple,
    syntax.ObjectOf: Evaluator._object,
    syntax.Interpolation: Evaluator._interpolation,
    syntax.Traversal: Evaluator._traversal,
    syntax.Unary: Evaluator._unary,
    syntax.Operations: Evaluator._operations,
    syntax.Conditional: Evaluator._conditional,
    syntax.For: Evaluator._for,
    syntax.Call: Evaluator._call,
}
