"""Tests share a browser's cache, and nothing else."""

LEAVE_TRACES = "localStorage.left = sessionStorage.left = 'over'; document.cookie = 'left=over'"
TRACES = "[localStorage.length, sessionStorage.length, document.cookie, 'planted' in window]"


def test_what_one_test_leaves_in_the_browser_is_gone_in_the_next(warm_pages, folder):
    for plants_a_script in (False, True, False):
        with warm_pages.serving(folder) as bench:
            bench.open("healthz")
            assert bench.page.evaluate(TRACES) == [0, 0, "", False]
            assert [page.url for page in bench.context.pages] == ["about:blank", f"{bench.url}healthz"]
            bench.new_tab("healthz").evaluate(LEAVE_TRACES)
            if plants_a_script:
                bench.page.context.add_init_script("window.planted = true")
