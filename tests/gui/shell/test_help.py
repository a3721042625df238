import re
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage
from PySide6.QtWidgets import QWidget

from gpu_desktop.base.about import bundled
from gpu_desktop.gui.shell.help import USER_PAGES, AboutDialog, HelpWindow
from gpu_desktop.gui.shell.session import Step


@pytest.fixture
def guide(qtbot):
    parent = QWidget()
    qtbot.addWidget(parent)
    guide = HelpWindow(parent)
    guide.show()
    yield guide
    guide.close()


def heading_at_cursor(guide):
    block = guide.page.textCursor().block()
    return block.text() if block.blockFormat().headingLevel() else None


@pytest.mark.parametrize("name", USER_PAGES)
def test_every_picture_and_link_of_a_page_works(guide, name):
    path = bundled("docs") / f"{name}.md"
    for mark, target in re.findall(r"(!?)\[[^\]]*\]\((?!https?:)([^)]+)\)", path.read_text(encoding="utf-8")):
        link = QUrl(target)
        if mark:
            assert not QImage(str(path.parent / target)).isNull(), target
        elif link.path().endswith(".md") or not link.path():
            guide.pages.setCurrentRow(USER_PAGES.index(name))
            guide.page.anchorClicked.emit(link)
            assert guide.page.path.name == (link.fileName() or path.name), target
            assert not link.fragment() or heading_at_cursor(guide), target


def test_a_link_to_what_the_guide_lacks_is_plain_text(guide, tmp_path):
    (tmp_path / "page.md").write_text("[gone](gone.md) and [here](page.md)")
    guide.page.show_file(tmp_path / "page.md")
    spans = guide.page.document().begin().textFormats()
    assert [span.format.anchorHref() for span in spans if span.format.isAnchor()] == ["page.md"]


def test_search_goes_on_to_other_pages_and_says_when_it_finds_nothing(guide, qtbot):
    guide.search.setText("--positives")
    qtbot.keyClick(guide.search, Qt.Key.Key_Return)
    assert (guide.page.textCursor().selectedText(), guide.pages.currentRow() > 0) == ("--positives", True)
    guide.search.setText("xyzzy")
    qtbot.keyClick(guide.search, Qt.Key.Key_Return)
    assert guide.verdict.isVisible()


def test_help_opens_at_the_step_that_the_user_is_on(open_window, table_file):
    driver = open_window(table_file)
    driver.go_to(Step.KNOWN)
    driver.window.menus.show_help()
    assert heading_at_cursor(driver.window.menus.help) == "2. Known positives"
    assert driver.window.menus.help.page.verticalScrollBar().value() > 0


def test_about_opens_the_licences_that_an_installer_brought(guide, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(Path(url.toLocalFile())))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "Resources" / "gpu-desktop"))
    assert AboutDialog(guide).licences.isHidden()
    (licences := tmp_path / "Resources" / "LICENCES.txt").parent.mkdir()
    licences.touch()
    about = AboutDialog(guide)
    about.licences.click()
    assert (about.licences.isHidden(), opened) == (False, [licences])
