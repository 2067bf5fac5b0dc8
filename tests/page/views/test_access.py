import pytest
from playwright.sync_api import expect
from support.views import go_to, settle

UNFOLD = "document.querySelectorAll('details').forEach(fold => fold.open = true)"
OVERFLOW = "document.documentElement.scrollWidth - innerWidth"


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_every_view_passes_axe_and_fits_the_screen(open_page, axe, width, scheme):
    page = open_page(viewport={"width": width, "height": 800}, color_scheme=scheme)

    def inspect():
        page.evaluate(UNFOLD)
        settle(page)
        assert axe(page) == []
        assert page.evaluate(OVERFLOW) <= 0

    inspect()
    page.get_by_label("One answer").check()
    page.get_by_label("Confidence").fill("sure")
    inspect()
    for view in ("Check", "Measure"):
        go_to(page, view)
        inspect()
    page.get_by_role("link", name="Methods").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Methods")
    assert axe(page) == []
    assert page.evaluate(OVERFLOW) <= 0


def test_the_keyboard_alone_changes_a_choice_and_a_view(open_page):
    page = open_page()
    page.locator("[name=task]:checked").focus()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_test_id("score")).to_have_text("63")
    page.get_by_role("link", name="Check").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_be_focused()
