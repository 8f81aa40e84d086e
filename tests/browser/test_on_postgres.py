"""The journeys that save, restore, share and survey also pass on PostgreSQL, with two workers taking the requests."""

from tests.browser import test_jobs, test_saving, test_shares
from tests.support.bench import Bench
from tests.support.libraries import write_library
from tests.support.server import serving

# They share one database, so the one that counts a file's revisions comes first, and the one that renames last.
JOURNEYS = (
    test_saving.test_an_outside_change_appears_and_a_stale_save_offers_both,
    test_shares.test_revoking_a_link_that_was_sent_before_says_so_and_asks,
    test_jobs.test_surveys_from_before_and_after_an_edit_are_compared_older_first,
    test_saving.test_a_version_from_before_a_rename_is_restored_as_it_was_or_with_todays_names,
)


def test_the_journeys_pass_on_postgresql_with_two_workers(browser, folder, postgres):
    with (
        serving(folder, database_url=postgres.new_database(), workers=2, jobs=1) as url,
        Bench(browser, url, folder) as bench,
    ):
        for journey in JOURNEYS:
            journey(bench)
            write_library(folder)
    assert not list(folder.rglob("*.sqlite*"))
