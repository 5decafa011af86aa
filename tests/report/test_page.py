"""The report in headless Chromium, with the network off."""

import csv
import io
import shlex
import shutil
from pathlib import Path

import hemicycle
import pytest
from bilingual import bilingual, cipher
from hemicycle.study.exports import write_csv
from playwright.sync_api import expect, sync_playwright
from small import topic_of

VIEWS = ["overview", "topic", "people", "networks", "changes", "methods"]
HOSTILE = "=1+1</script><img src=x onerror=alert(1)>'\"{{7*7}}"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def visit(browser):
    """Opens a view. At the end, any error, warning, dialog or outside request fails the test."""
    context, faults = browser.new_context(offline=True), []

    def visit(study, address="", width=1280):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda fault: faults.append(str(fault)))
        page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
        page.goto(f"{Path(study.store.root, 'report.html').as_uri()}#{address}")
        page.wait_for_selector("body[data-ready=true]")
        return page

    yield visit
    context.close()
    assert faults == []


@pytest.mark.parametrize("width", [1280, 390])
@pytest.mark.parametrize("view", VIEWS)
def test_every_view_draws_its_figures_within_the_screen(visit, demo, view, width):
    page = visit(demo, f"view={view}", width)
    assert page.locator(".chart:visible svg").count() == page.locator(".chart:visible").count() > 0
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_switch_goes_between_the_models(visit, demo):
    page = visit(demo)
    expect(page.locator("[data-figure=topic_shares]")).to_contain_text("D02")
    page.get_by_role("button", name="LDA").click()
    expect(page.locator("[data-figure=topic_shares]")).to_contain_text("L02")


def test_a_study_of_one_model_draws_every_view(visit, copy):
    study = hemicycle.run(None, copy, settings={"models": ["lda"]}, quiet=True)
    for view in VIEWS:
        page = visit(study, f"view={view}")
        assert page.locator(".chart:visible svg").count() == page.locator(".chart:visible").count()
    assert page.locator("[data-model]").all_inner_texts() == ["LDA"]
    expect(visit(study).locator("[data-figure=topic_shares]")).to_contain_text("L02")


def test_a_topic_has_its_words_in_another_language_and_is_found_by_them(visit, run, speeches):
    study = run(bilingual(speeches))
    topic = topic_of(study, "fisheries")
    page = visit(study, f"view=topic&topic_id={topic}")
    assert cipher("fishery") in page.locator("#topic-languages td[lang=fr]").inner_text()
    page.fill("#topic-search", cipher("trawler"))
    page.wait_for_function("document.querySelectorAll('#topic-list li').length === 1")
    assert page.locator("#topic-list li").inner_text().startswith(topic)
    assert "French (fr)" in visit(study).locator("#languages summary").inner_text()


def test_the_search_finds_a_member(visit, demo):
    page = visit(demo, "view=people")
    page.fill("#search", "MEMBER 17")
    expect(page.locator("#people-list a")).to_have_count(1)
    page.click("#people-list a")
    expect(page.locator("#person-name")).to_have_text("Member 17 (Northern Party)")
    expect(page.locator("[data-figure=member_emphasis] svg")).to_be_visible()


def test_a_click_on_a_trend_leads_to_that_periods_speeches_and_their_command(visit, demo):
    topic = topic_of(demo, "floods", "lda")
    page = visit(demo, f"view=topic&topic_id={topic}")
    page.locator("[data-figure=trend] .mark-rect path").nth(10).click()
    expect(page.locator("#command")).to_have_text(f"hemicycle speeches study --topic {topic} --period 2022-Q3")
    shown = page.locator("#excerpts p").first.inner_text().strip("… ")
    assert demo.speeches(topic=topic, period="2022-Q3")["text"].str.contains(shown, regex=False).any()


@pytest.mark.parametrize("view", VIEWS)
def test_the_keyboard_reaches_every_control(visit, demo, view):
    page = visit(demo, f"view={view}")
    controls = page.locator("a:visible, button:visible, input:visible, select:visible")
    for _ in range(controls.count() + 10):
        page.keyboard.press("Tab")
        page.evaluate("document.activeElement.dataset.reached = true")
    assert controls.evaluate_all("all => all.length > 7 && all.every(each => each.dataset.reached)")


def test_the_keyboard_alone_leads_from_a_topic_to_a_periods_speeches(visit, demo):
    page = visit(demo, "view=topic")
    page.focus("#period")
    for _ in range(2):
        page.keyboard.press("ArrowDown")
        page.wait_for_selector("body[data-ready=true]")
    expect(page.locator("#command")).to_contain_text("--period 2020-Q2")


def test_users_text_stays_text_in_the_page_its_commands_and_csv(visit, run, speeches, tmp_path):
    (tmp_path / "events.csv").write_text('date,label\n2021-05-05,"' + HOSTILE.replace('"', '""') + '"\n')
    rows = speeches.assign(**{name: HOSTILE + " " + speeches[name] for name in ("text", "speaker", "party", "debate")})
    study = run(rows, settings={"report.title": HOSTILE}, events=tmp_path / "events.csv")
    with (tmp_path / "study/codebook.csv").open("w") as file:
        csv.writer(file).writerows([["topic_id", "label"], ["D02", HOSTILE]])
    study = hemicycle.run(None, tmp_path / "study", quiet=True)
    for view in VIEWS:
        page = visit(study, f"view={view}&topic_id=D02")
        assert (page.locator("img").count(), page.inner_text("h1")) == (0, HOSTILE)
    page = visit(study, "view=topic&topic_id=D02")
    assert page.inner_text("#topic-name") == f"D02 {HOSTILE}"
    assert HOSTILE in page.locator("#excerpts footer").first.inner_text()
    assert shlex.split(visit(study, "view=people").inner_text("#person-command"))[4] in set(rows["party"])
    for name in study.tables:
        write_csv(study.batches(name), sink := io.BytesIO())
        cells = [cell for row in csv.reader(io.StringIO(sink.getvalue().decode())) for cell in row]
        assert not any(cell.startswith("=") for cell in cells)
        assert name != "speeches" or f"'{rows['text'][0]}" in cells
    assert ",=" not in (tmp_path / "study/codebook.csv").read_text().replace(',"', ",")
