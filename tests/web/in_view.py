"""Checking that parts of a page are wholly on the screen, with no scrolling."""

from playwright.sync_api import expect

SCREENS = [(375, 553), (375, 667), (667, 331), (844, 340), (768, 950), (1366, 650)]
OUT_OF_VIEW = """(selectors) => selectors.filter((selector) => {
    const all = [...document.querySelectorAll(selector)];
    return !all.length || all.some((each) => {
        const { top, left, right, bottom, height } = each.getBoundingClientRect();
        const isCut = each.matches(".prompt") && each.scrollHeight > each.clientHeight + 1;
        return isCut || !height || Math.min(top, left, innerWidth - right, innerHeight - bottom) < -1;
    });
})"""


def assert_in_view(page, *selectors):
    for selector in selectors:
        expect(page.locator(selector)).not_to_have_count(0)
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(OUT_OF_VIEW, selectors) == [], (width, height)
        assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, width]
