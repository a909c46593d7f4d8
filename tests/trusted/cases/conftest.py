import pytest


@pytest.fixture
def draw_in_order():
    """A stand-in for `draw_until` whose strategy is a plain list. It notes how it was asked."""

    def draw_until(cases, visit, is_enough, seed, *, draws):
        draw_until.asked = {"seed": seed, "draws": draws}
        for case in cases:
            if not is_enough():
                draw_until.drawn += 1
                visit(case)

    draw_until.drawn = 0
    return draw_until
