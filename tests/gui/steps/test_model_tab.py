from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QLabel

from gpu_desktop.charts.rendering import build_figure
from gpu_desktop.densities.network import BayesianNetwork
from gpu_desktop.engines.density_view import Component
from gpu_desktop.gui.steps.model.probability_table import ProbabilityTable
from gpu_desktop.gui.steps.model.tab import ModelTab
from gpu_desktop.gui.widgets.dialogs import answering
from tests.gui.conftest import settle
from tests.gui.result_tabs import check_fit_and_names, click, open_tab, pick, wait_drawn
from tests.shown_studies import small_study


@pytest.fixture
def tab(qtbot, session):
    return open_tab(qtbot, session, ModelTab, small_study("gpu-bn"))


def node_named(tab, name):
    return [variable.name for variable in tab.session.ranking.density.variables].index(name)


def click_node(qtbot, tab, name):
    view = tab.graph.view
    box = next(box for box in view.graph.boxes if box.node == node_named(tab, name))
    qtbot.mouseClick(view.viewport(), Qt.LeftButton, pos=view.mapFromScene(QPointF(box.x, box.y)))


def test_a_response_curve_is_worked_out_when_chosen_even_after_reopening(qtbot, session):
    tab = open_tab(qtbot, session, ModelTab, small_study())
    choice = tab.influences.choice
    assert not session.has_model
    pick(qtbot, session, choice, choice.values[choice.findText("How the score moves with colour")])
    wait_drawn(qtbot, tab.influences.view)
    assert "red" in [label.get_text() for label in build_figure(tab.influences.view.chart).axes[0].get_xticklabels()]
    check_fit_and_names(tab)


def test_a_click_lights_the_neighbours_and_shows_the_probability_table(qtbot, session, tab):
    wait_drawn(qtbot, tab.distributions.view, tab.influences.view)
    check_fit_and_names(tab)
    click_node(qtbot, tab, "shade")
    assert node_named(tab, "colour") in tab.graph.view.neighbours
    assert node_named(tab, "shape") not in tab.graph.view.neighbours
    table = session.ranking.density.components[0].network.tables[node_named(tab, "shade")]
    model = tab.node.probabilities.model()
    colours = session.ranking.density.variables[node_named(tab, "colour")].states
    assert model.headerData(0, Qt.Vertical) == "If colour is"
    assert model.columnCount() > 1
    for case in range(model.columnCount()):
        chances = table[colours.index(model.index(0, case).data())]
        assert [model.index(1 + state, case).data() for state in (0, 1)] == [f"{each:.1%}" for each in chances[:2]]
    check_fit_and_names(tab)


def test_a_case_that_no_positive_has_is_left_out_but_a_true_toss_up_stays(qtbot):
    density = small_study("gpu-bn").ranking.density
    variables = tuple(replace(density.variables[0], states=states) for states in (("a", "b", "c"), ("x", "y")))
    network = BayesianNetwork.fit(np.array([[0, 0], [0, 1], [2, 1], [2, 1]] * 50, np.uint8), (3, 2), ((), (0,)))
    view = ProbabilityTable()
    qtbot.addWidget(view)
    assert view.show_node(replace(density, variables=variables, components=(Component(network, 1, ()),)), 0, 1) == 1
    assert [view.model().index(line, case).data() for case in (0, 1) for line in (0, 2)] == ["a", "50.0%", "c", "99.8%"]


def test_the_keyboard_zooms_and_moves_between_columns(qtbot, tab):
    view, fitted = tab.graph.view, tab.graph.view.zoom
    qtbot.keyClick(view, Qt.Key_Plus)
    assert view.zoom > fitted
    qtbot.keyClick(view, Qt.Key_0)
    assert view.zoom == fitted
    qtbot.keyClick(view, Qt.Key_Down)
    children = view.neighbours
    qtbot.keyClick(view, Qt.Key_Down)
    assert view.node in children
    assert tab.node.isVisible()


def test_fixing_a_value_shifts_the_column_that_follows_it(qtbot, session, tab):
    click_node(qtbot, tab, "colour")
    tab.node.pages.setCurrentWidget(tab.node.what_if)
    states = session.ranking.density.variables[node_named(tab, "colour")].states
    pick(qtbot, session, tab.node.what_if.value, states.index("green"))
    assert build_figure(tab.node.what_if.chart.chart).axes[0].get_yticklabels()[0].get_text() == "shade\n= cool"


def test_a_forbidden_link_is_gone_after_the_next_run(qtbot, session, tab):
    click_node(qtbot, tab, "shade")
    rules = tab.node.arc_rules
    tab.node.pages.setCurrentWidget(rules)
    click(qtbot, session, rules.forbid_button)
    assert rules.rules.count() == 1
    click(qtbot, session, tab.out_of_date.buttons[0])
    click_node(qtbot, tab, "shade")
    assert node_named(tab, "colour") not in tab.graph.view.neighbours
    click(qtbot, session, rules.remove_button)
    assert session.study.settings.forbidden_arcs == ()


def test_required_arrows_may_not_form_a_circle(qtbot, session, tab):
    rules = tab.node.arc_rules
    tab.node.pages.setCurrentWidget(rules)
    for parent, child in (("size", "shape"), ("shape", "noise"), ("noise", "size")):
        tab.choose(node_named(tab, child))
        rules.other.show_value(parent)
        click(qtbot, session, rules.require_button)
    assert session.study.settings.required_arcs == (("size", "shape"), ("shape", "noise"))


def test_the_graph_the_network_and_a_chart_save(qtbot, session, tab, tmp_path):
    targets = [tmp_path / name for name in ("graph.svg", "network.bif", "chart.png")]
    with answering(*targets):
        for action in tab.graph.save_button.menu().actions():
            action.trigger()
        click(qtbot, session, tab.influences.view.save_button)
    for target, inside in zip(targets, (b"shade", b"variable shade", b"PNG"), strict=True):
        assert inside in target.read_bytes()


def test_a_mixture_offers_each_tree_with_its_weight(qtbot, session):
    tab = open_tab(qtbot, session, ModelTab, small_study("gpu-mt"))
    components, trees = session.ranking.density.components, tab.graph.trees
    assert trees.count() == len(components)
    pick(qtbot, session, trees, 1)
    assert f"{components[1].weight:.0%}" in trees.currentText()
    assert {link.arc for link in tab.graph.view.graph.links} == set(components[1].arcs)


def test_a_method_without_a_network_shows_its_scores(qtbot, session, tab):
    session.open(small_study("pulce"))
    settle(qtbot, session)
    assert not tab.graph.isVisible()
    assert tab.distributions.view.chart.title.startswith("Scores")
    assert "no network" in tab.account.opening.text()
    click(qtbot, session, tab.account.more_button)
    told = [each.text() for each in tab.account.dialog.findChildren(QLabel)]
    assert set(told) > {*session.ranking.description, *session.ranking.notes}
    tab.account.dialog.accept()
    session.open(small_study("gpu-bn"))
    settle(qtbot, session)
    check_fit_and_names(tab)
