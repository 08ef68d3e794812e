"""A tree as plain text, to show the writer how a line was read."""

import unicodedata

from derive.checking.reading.syntax import BLANK, Expr, Name, Node, Number, is_op

_ACCENTS = {"": "", "hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}
_LOOSE = ("add", "pm", "neg")


def show(expr: Expr) -> str:
    if isinstance(expr, Number):
        return expr.text
    if isinstance(expr, Name):
        return _name(expr)
    return _operation(expr)


def _name(name: Name) -> str:
    letter = unicodedata.normalize("NFC", name.base + _ACCENTS[name.accent])
    if not name.sub:
        return letter + name.mark
    parts = name.sub
    sub = "".join(parts) if all(len(part) == 1 for part in parts) else ",".join(parts)
    return f"{letter}_{sub if sub.isalnum() else '{' + sub + '}'}{name.mark}"


def _bracketed(expr: Expr, *ops: str) -> str:
    return f"({show(expr)})" if is_op(expr, *_LOOSE, "sum", *ops) else show(expr)


def _term(expr: Expr) -> str:
    return f"({show(expr)})" if is_op(expr, *_LOOSE) else show(expr)


def _operation(expr: Node) -> str:
    args = expr.args
    match expr.op:
        case "add":
            later = (
                f" - {_term(each.args[0])}"
                if isinstance(each, Node) and each.op == "neg"
                else f" + {_term(each)}"
                for each in args[1:]
            )
            first = _term(args[0]) if is_op(args[0], "add") else show(args[0])
            return first + "".join(later)
        case "neg":
            return f"-{_term(args[0])}"
        case "mul":
            return "·".join([*(_bracketed(each, "div") for each in args[:-1]), _term(args[-1])])
        case "div":
            return f"{_bracketed(args[0], 'div')}/{_bracketed(args[1], 'mul', 'div')}"
        case "pow":
            return "^".join(_bracketed(each, "mul", "div", "pow") for each in args)
        case "pm":
            return f"{show(args[0])} ± {_term(args[1])}"
        case "transpose":
            return _bracketed(args[0], "mul", "div", "pow") + "ᵀ"
        case "list" | "matrix":
            return f"[{', '.join(map(show, args))}]"
        case "call":
            return f"{show(args[0])}({', '.join(map(show, args[1:]))})"
        case "sum":
            return f"Σ{_range(*args[:3])} {_term(args[3])}"
        case "derivative":
            return f"∂({show(args[1])})/∂{show(args[0])}"
        case "given" | "equals":
            return (" | " if expr.op == "given" else " = ").join(map(show, args))
        case "dots":
            return "…"
        case name:
            return f"{name}({', '.join(map(show, args))})"


def _range(index: Expr, first: Expr, last: Expr) -> str:
    if last is BLANK:
        return f"[{show(index)}]" if show(index) else ""
    return f"[{show(index)}={show(first) or 1}..{show(last)}]"
