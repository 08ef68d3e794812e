"""From separate fits to the interaction model: T, T·V·Tᵀ, and both routes to Var Δ(x)."""

from collections.abc import Sequence

from sympy import (
    BlockMatrix,
    Expr,
    Identity,
    ImmutableMatrix,
    IndexedBase,
    MatMul,
    MatrixSymbol,
    ZeroMatrix,
    block_collapse,
)

from derive.models.derivations.chain import Chain, Proof, define, state
from derive.models.derivations.differences import (
    Interaction,
    difference,
    variance_from_coefficients,
    variance_from_lines,
)
from derive.models.derivations.moments import variance_of_sum
from derive.models.derivations.notation import Cov, Var, Y_hat, a_hat, b_own_hat, errors, g, x
from derive.models.derivations.order import terms
from derive.models.derivations.recoding import Recoding, intercept_and_slope
from derive.models.derivations.rules import collect, substitute


def in_blocks(square: ImmutableMatrix) -> BlockMatrix:
    """A matrix whose 2 × 2 blocks are multiples of the identity, written as those multiples."""
    corners = square[::2, ::2].tolist()
    return BlockMatrix([[scale * Identity(2) for scale in row] for row in corners])


def multiply_first_pair(product: Expr) -> Expr:
    """Multiply the first two block matrices of a product."""
    first, second, *rest = product.args
    pair = block_collapse(MatMul(first, second))
    return MatMul(pair, *rest) if rest else pair


def put_blocks(_: Expr, transform: BlockMatrix, covariance: BlockMatrix) -> Expr:
    """Write T·V·Tᵀ in blocks."""
    return MatMul(transform, covariance, transform.transpose())


def _covariance_matrix(names: Sequence[Expr]) -> ImmutableMatrix:
    def entry(row: int, column: int) -> Expr:
        first, second = sorted((row, column))
        return Var(names[row]) if row == column else Cov(names[first], names[second])

    return ImmutableMatrix(len(names), len(names), entry)


def _independent_fits() -> list[Chain]:
    """The premise that each line is any fit that draws on its own group's errors alone."""
    free = IndexedBase("c_#")
    return [
        define(name[g], free[g, row, 0] + sum(free[g, row, e] * errors[g, e] for e in (1, 2)))
        for row, name in enumerate((a_hat, b_own_hat))
    ]


def _recoding(model: Interaction) -> Recoding:
    own = [name[group] for group in model.labels for name in (a_hat, b_own_hat)]
    matched = [each for line in model.lines() for each in intercept_and_slope(line)]
    # In order of first use, the coefficients come in pairs: one pair for each group.
    coded = dict.fromkeys(term for each in matched for term in terms(each))
    return Recoding.matching(old=own, new=list(coded), old_sides=own, new_sides=matched)


def _block_product(model: Interaction, recoding: Recoding) -> dict[str, list[Chain]]:
    size = len(recoding.old)
    T, V = MatrixSymbol("T", size, size), MatrixSymbol("V", size, size)
    own = [
        define(
            MatrixSymbol(f"V_{group}", 2, 2), _covariance_matrix([a_hat[group], b_own_hat[group]])
        )
        for group in model.labels
    ]
    diagonal = BlockMatrix(
        [[row.left if row is column else ZeroMatrix(2, 2) for column in own] for row in own]
    )
    blocks = in_blocks(recoding.matrix)
    if model.groups == 2:
        named = define(T, recoding.matrix).then(in_blocks, why=r"in $2 \times 2$ blocks")
        product = Chain(MatMul(T, V, T.T)).then(put_blocks, blocks, diagonal, why="in blocks")
        steps = [
            product.then(multiply_first_pair, why="multiply the first two").then(
                multiply_first_pair, why="multiply again"
            )
        ]
    else:
        # Three matrices side by side would not fit the page.
        named = define(T, blocks)
        half = multiply_first_pair(MatMul(blocks, diagonal))
        whole = multiply_first_pair(MatMul(half, blocks.transpose()))
        steps = [state(MatMul(T, V), half), state(MatMul(T, V, T.T), whole)]
    return {
        "identity": [define(MatrixSymbol("I", 2, 2), Identity(2).as_explicit())],
        "transform": [named, recoding.as_product(T)],
        "covariances": [*own, define(V, diagonal)],
        "product": steps,
    }


def _entries(recoding: Recoding, product: Chain, own: Sequence[Chain]) -> list[Chain]:
    """The entries of T·V·Tᵀ that the difference needs, and one that surprises."""
    values = {each.left: each.right for each in own}
    names, blocks = recoding.new, product.right.blocks

    def entry(row: int, column: int, why: str) -> Chain:
        block = blocks[row // 2, column // 2].xreplace(values).doit()
        moment = Var(names[row]) if row == column else Cov(names[row], names[column])
        return state(moment, block[row % 2, column % 2], why)

    second = "the second diagonal block"
    return [
        entry(2, 2, second),
        entry(2, 3, second),
        entry(3, 3, second),
        entry(0, 2, "the block above it"),
    ]


def _two_routes(model: Interaction, entries: Sequence[Chain]) -> dict[str, list[Chain]]:
    reference, other = model.labels[:2]
    by_coefficients = (
        variance_from_coefficients(model.groups)
        .recalled("the variance of a sum")
        .then(substitute, *entries, why="the entries above")
    )
    each_line = [
        Chain(Var(Y_hat[group]))
        .then(substitute, _own_line(group), why="the group's own line")
        .then(variance_of_sum, why="the variance of a sum")
        for group in (reference, other)
    ]
    by_lines = (
        variance_from_lines(model.groups)
        .then(substitute, state(Cov(Y_hat[other], Y_hat[reference]), 0), why="independent fits")
        .then(substitute, *each_line, why="each line's variance")
        .then(collect, x, why="gather the powers of $x$")
    )
    return {"first_route": [by_coefficients], "each_line": each_line, "second_route": [by_lines]}


def _own_line(group: Expr) -> Chain:
    return state(Y_hat[group], a_hat[group] + b_own_hat[group] * x)


def covariance_transform(groups: int | None) -> Proof:
    model = Interaction(groups or 2)
    recoding = _recoding(model)
    blocks = _block_product(model, recoding)
    entries = _entries(recoding, blocks["product"][-1], blocks["covariances"][:-1])
    gap = difference(model.groups)
    passages = {
        **model.opening(),
        "matched": recoding.matched,
        "solved": recoding.solved,
        **blocks,
        "entries": entries,
        "difference": [gap],
        **_two_routes(model, entries),
    }
    return Proof(passages, [*_independent_fits(), *recoding.premises, model.premise()])
