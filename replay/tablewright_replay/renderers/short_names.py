"""Players' names cut to fit a terminal's column, and still told apart."""

from rich.cells import cell_len, set_cell_size


def shortened(names: list[str], width: int, dots: str) -> list[str]:
    """A name loses its end or, if two would then be alike, its middle. Failing that, it gets its seat.

    >>> shortened(["Christopher Anderson", "Christopher Andrews", "Bo"], 13, "…")
    ['Chri…Anderson', 'Chri… Andrews', 'Bo']
    """
    for kept in (0, (width - 1) * 2 // 3):
        cut = [_cut(name, width, dots + _end(name, kept)) for name in names]
        if len(set(cut)) == len(cut):
            return cut
    return [_cut(name, width, f"{dots}{seat}") for seat, name in enumerate(names)]


def _cut(name: str, width: int, ending: str) -> str:
    if cell_len(name) <= width:
        return name
    return set_cell_size(name, width - cell_len(ending)) + ending


def _end(name: str, width: int) -> str:
    while cell_len(name) > width:
        name = name[1:]
    return name
