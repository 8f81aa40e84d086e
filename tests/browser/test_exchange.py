import zipfile

from playwright.sync_api import expect

import undercroft
from tests.support.bench import LEVEL
from tests.support.foreign import ROOM, SPRITE_COLORS, with_art

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_a_dropped_file_is_mapped_imported_and_its_mapping_remembered(bench):
    page, text = bench.page, ROOM.replace("g", "Q")
    bench.open("")
    page.evaluate(DROP, ["cell.txt", text])
    expect(page.locator(".import pre")).to_have_text(text)
    expect(page.locator(".mapping-row", has_text="Q")).to_contain_text("unknown")
    bench.field("Meaning of Q").select_option(label="lever")
    bench.settle()
    bench.click("Import")
    page.wait_for_url("**/edit/encounters/cell")
    assert bench.file("encounters/cell")["legend"] == {"Q": {"thing": "lever"}}

    bench.open("edit/encounters/cell")
    bench.click("Download")
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Tiled (.tmx").click()
    assert zipfile.ZipFile(download.value.path()).namelist()[0] == "cell.tmx"

    page.evaluate(DROP, ["cell.txt", "Q.\n.."])
    expect(page.locator(".mapping-row", has_text="Q")).to_contain_text("as last time")
    expect(page.locator(".import .notes")).to_contain_text("encounters/cell exists")
    bench.click("Import")
    expect(page.locator("dialog [role=alert]")).to_contain_text("Nothing was saved")


def test_the_editor_and_the_preview_draw_the_art_until_it_is_switched_off(bench):
    with_art(bench.folder)
    bench.open("edit/quadrants/hook")
    expect(bench.field("Art")).to_be_checked()
    assert bench.color((10, 5)) == SPRITE_COLORS[1]
    bench.open("preview?recipe=keep&seed=1")
    expect(bench.field("Art")).to_be_checked()
    coin = undercroft.load(bench.folder).generate("keep", 1).to_dict()["things"][0]["at"]
    assert (bench.color((20, 20), LEVEL), bench.color(coin, LEVEL)) == tuple(SPRITE_COLORS[1:])
    bench.field("Art").uncheck()
    assert bench.color((20, 20), LEVEL) == (0x22, 0x22, 0x22)
