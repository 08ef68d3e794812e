"""The one error that users see, and help with wording it."""

from collections.abc import Iterable

_MOST_LISTED = 12


class InputError(ValueError):
    """Input that cannot be used. The message gives the place, then the cause."""

    def __init__(self, cause: str, place: str = "") -> None:
        super().__init__(f"{place}: {cause}" if place else cause)


def unknown(what: str, name: object, known: Iterable[str], place: str = "") -> InputError:
    """The error for a name that is not among `known`, with the nearest one suggested."""
    from difflib import get_close_matches

    folded = {choice.casefold(): choice for choice in known}
    nearest = get_close_matches(str(name).casefold(), folded, n=1)
    hint = f" Did you mean '{folded[nearest[0]]}'?" if nearest else ""
    listed = ", ".join(list(folded.values())[:_MOST_LISTED]) or "none"
    more = ", ..." if len(folded) > _MOST_LISTED else ""
    return InputError(f"unknown {what} '{name}'.{hint} Choices: {listed}{more}", place)
