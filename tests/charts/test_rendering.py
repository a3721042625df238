import warnings
from concurrent.futures import ThreadPoolExecutor

import matplotlib
import numpy as np
import pytest

from gpu_desktop.analysis.explain.result import Reason
from gpu_desktop.base.errors import InputError
from gpu_desktop.charts.bars import reasons_chart
from gpu_desktop.charts.palette import DARK, LIGHT
from gpu_desktop.charts.rendering import build_figure, render_file, render_pixels, save_chart


def chart_of(text):
    return reasons_chart([Reason("column", 1.0, text), Reason("other", -0.5, "2")])


@pytest.mark.parametrize(("suffix", "signature"), [(".png", b"\x89PNG"), (".SVG", b"<?xml"), (".pdf", b"%PDF")])
def test_a_chart_saves_in_each_format_and_changes_no_global_setting(tmp_path, suffix, signature):
    before = dict(dict.items(matplotlib.rcParams))
    save_chart(tmp_path / f"chart{suffix}", chart_of("size = 3"))
    assert (tmp_path / f"chart{suffix}").read_bytes().startswith(signature)
    assert dict(dict.items(matplotlib.rcParams)) == before


def test_an_unknown_format_is_refused_and_leaves_the_old_file(tmp_path):
    target = tmp_path / "chart.doc"
    target.write_text("kept")
    with pytest.raises(InputError, match=r"\.png, \.svg, \.pdf"):
        save_chart(target, chart_of("size = 3"))
    assert target.read_text() == "kept"


def test_dollar_signs_are_not_read_as_a_formula():
    figure = build_figure(chart_of(r"$\broken{ from $5"))
    figure.canvas.draw()
    assert figure.axes[0].get_yticklabels()[0].get_text() == r"column = $\broken{ from $5"


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_characters_that_a_font_lacks_raise_no_warning(suffix):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert render_file(chart_of("蛋白 हिन्दी 🧬 \x00\x1b \ue000 \ud800 -->"), suffix)


def test_threads_draw_the_same_pixels_at_the_asked_scale():
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: render_pixels(chart_of("a = 1"), DARK, (300, 150), 2.0), range(2))
    assert first.shape == (300, 600, 4)
    assert np.array_equal(first, second)
    assert bytes(first[0, 0, :3]).hex() == DARK.surface[1:]


def luminance(colour):
    channels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4) @ [
        0.2126,
        0.7152,
        0.0722,
    ]


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_text_colours_have_the_contrast_that_wcag_asks(palette):
    for ink in (palette.text, palette.muted, palette.accent, palette.good, palette.warn, palette.bad):
        for ground in (palette.surface, palette.background):
            darker, lighter = sorted([luminance(ink), luminance(ground)])
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5
