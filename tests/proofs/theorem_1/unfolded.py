"""Formulas of the kernel as text, with every definition that they unfold to.

The definitions are read from the kernel's own record, so none can be left out. The printer is not
that of the reports, so that a change of wording there leaves the frozen text as it is.

After a change that is meant, run the module of the test that failed, with `python -m`, to write its
frozen text again, and read the difference.
"""

from collections import defaultdict

from npn_proofs.engines.induction import expressions as e
from npn_proofs.engines.induction import kernel
from npn_proofs.engines.induction.expressions import Call, Constant, ForAll, Variable

WIDTH = 100
READERS = (e.at, e.member, e.contains)
INFIX = {"and", "or", "=>", "=", "<=", "+", "-", "*", "/"}


def functions_in(expression):
    """Those that the kernel does not have from the start, in the order in which they stand."""
    match expression:
        case ForAll(_, body):
            return functions_in(body)
        case Call(function, arguments):
            own = [] if function in e.BUILT_IN or function in READERS else [function]
            return own + [each for argument in arguments for each in functions_in(argument)]
    return []


def definitions():
    """For each function, all that the kernel grants of it without a proof."""
    found = defaultdict(list)
    for formula, premises, obligation in list(kernel._CONTENTS.values()):
        if not premises and obligation is None:
            left, right = map(functions_in, formula.arguments)
            is_choice = formula.function is e.IMPLIES
            for function in set(right) - set(left) if is_choice else left[:1]:
                found[function].append(formula)
    return found


def name_of(symbol, names):
    """Symbols of one name are told apart by primes."""
    if symbol not in names:
        names[symbol] = symbol.name + "'" * sum(each.name == symbol.name for each in names)
    return names[symbol]


def operands(call):
    """A chain of `and`, or of `or`, needs no brackets within."""
    parts = []
    for each in call.arguments:
        is_a_link = isinstance(each, Call) and each.function is call.function in (e.AND, e.OR)
        parts += operands(each) if is_a_link else [each]
    return parts


def bracketed(opening, parts, separator):
    line = f"{opening}{f'{separator} '.join(parts)})"
    if len(line) <= WIDTH - 20 and "\n" not in line:
        return line
    gap = " " if opening == "(" else "\n"
    return opening + (gap + f"{separator}\n".join(parts)).replace("\n", "\n  ") + ")"


def text_of(formula, function_names):
    """Triggers are left out, since they do not affect meaning."""
    variables = {}

    def declared(variable):
        return f"{name_of(variable, variables)}: {variable.sort}"

    def text(expression):
        match expression:
            case Variable():
                return name_of(expression, variables)
            case Constant(value):
                return str(value).lower()
            case ForAll(variable, body):
                return bracketed(f"(for every {declared(variable)}, ", [text(body)], "")
        function, parts = expression.function, [*map(text, operands(expression))]
        if function in e.BUILT_IN and function.name in INFIX:
            return bracketed("(", parts, f" {function.name}")
        name = function.name if function in e.BUILT_IN else name_of(function, function_names)
        return bracketed(f"{name}(", parts, ",") if parts else name

    body = text(formula).replace(" \n", "\n")
    free = ", ".join(declared(each) for each in variables if each in formula.free)
    return f"for every {free}\n{body}" if free else body


def unfolded(statements):
    defined, names = definitions(), {}
    blocks = [f"## {id}\n{text_of(formula, names)}" for id, formula in statements.items()]
    met = [each for formula in statements.values() for each in functions_in(formula)]
    done, shown = set(), set()
    for function in met:  # which grows
        if function not in done:
            done.add(function)
            new = [each for each in defined[function] if each not in shown]
            shown.update(new)
            met += [each for formula in new for each in functions_in(formula)]
            otherwise = "chosen with the above" if defined[function] else "arbitrary"
            lines = [text_of(each, names) for each in new] or [otherwise]
            sorts = f"({', '.join(function.takes)}): {function.gives}"
            blocks.append("\n".join([f"## {name_of(function, names)}{sorts}", *lines]))
    return "\n\n".join(blocks) + "\n"
