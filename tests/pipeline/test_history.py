"""A study holds what its files say, through edits, moves, mistakes and changes of settings."""

import datetime as dt
import shutil

import hemicycle
import pandas as pd
import pytest
from hemicycle import HemicycleError
from hemicycle.cli import main
from hemicycle.cli.status import status_lines
from hemicycle.sources import reading
from hemicycle.sources.formats import ep_html
from samples import EP_HTML
from small import TINY, assert_same_tables, edit_codebook

COLUMNS = ["date", "speaker", "party", "debate", "text"]


class Project:
    """A folder with the record in `in` and the study beside it."""

    def __init__(self, folder, speeches):
        self.folder, self.speeches = folder, speeches[COLUMNS]
        (folder / "in").mkdir(parents=True)

    study = property(lambda self: self.folder / "study")

    def write(self, name, rows):
        (self.speeches[rows] if isinstance(rows, slice) else rows).to_csv(self.folder / name, index=False)
        return self.folder / name

    def run(self, inputs="in", until="tallies", settings=None, out="study", **options):
        return hemicycle.run(
            self.folder / inputs, self.folder / out, settings=TINY | (settings or {}), until=until, **options
        )

    def again(self, until="tallies", **options):
        return hemicycle.run(None, self.study, until=until, **options)

    def update(self, inputs=None, until="tallies", **options):
        return hemicycle.update(self.study, inputs, until=until, **options)

    def assert_as_fresh(self, study, **options):
        shutil.rmtree(self.folder / "fresh", ignore_errors=True)
        fresh = self.run(until="text", out="fresh", quiet=True, **options)
        pd.testing.assert_frame_equal(study.table("speeches"), fresh.table("speeches"))


@pytest.fixture
def project(tmp_path, speeches):
    made = Project(tmp_path / "project", speeches)
    made.write("in/a.csv", slice(486))
    return made


@pytest.fixture
def said(capsys):
    return lambda: capsys.readouterr().err


@pytest.mark.parametrize(
    "edit",
    [
        lambda rows: rows.assign(speaker=rows["speaker"].str.replace("Member", "Deputy")),
        lambda rows: rows.assign(text=rows["text"].str.replace(".", ";")),
        lambda rows: rows.assign(date=rows["date"].where(rows.index >= 18, dt.date(2020, 1, 2))),
        lambda rows: rows.drop(range(100, 300)),
    ],
    ids=["names", "text", "date", "deleted"],
)
def test_a_file_edited_in_place_replaces_all_that_it_gave(project, said, edit):
    project.run()
    project.write("in/a.csv", rows := edit(project.speeches[:486]))
    study = project.update()
    assert len(study.table("speeches")) == len(study.speeches()) == len(rows)
    assert f"what they gave: in/a.csv. Turns: 486 before, {len(rows)} now." in said()
    project.assert_as_fresh(study)


def test_only_the_changed_file_is_read_again_even_in_an_archive(project, monkeypatch):
    project.write("in/b.csv", slice(486, 600))
    (project.folder / "packed").mkdir()
    project.write("packed/c.csv", slice(600, 700))
    shutil.make_archive(project.folder / "in/c", "zip", project.folder / "packed")
    project.run(until="text")
    project.write("packed/c.csv", slice(600, 660))
    shutil.make_archive(project.folder / "in/c", "zip", project.folder / "packed")
    names, read = [], reading.read_file
    monkeypatch.setattr("hemicycle.tasks.reading.read_file", lambda *given: names.append(given[1]) or read(*given))
    study = project.update(until="text")
    assert (names, study.ingest.turns) == (["in/c.zip/c.csv"], 660)


@pytest.mark.parametrize("at_once", [False, True])
def test_a_correction_in_place_wins_over_a_backup_beside_it(project, at_once):
    project.run(until="text")
    shutil.copy(project.folder / "in/a.csv", project.folder / "in/a_old.csv")
    if not at_once:
        project.update(until="text")
    rows = project.speeches[:486].copy()
    rows.loc[:1, "text"] += " Corrected."
    rows.loc[10, "party"] = "Other"
    project.write("in/a.csv", rows)
    used = project.update(until="text").speeches()
    assert used[["text", "party"]].to_numpy().tolist() == rows[["text", "party"]].to_numpy().tolist()


def test_rows_added_to_a_file_do_not_undo_another_files_correction_of_it(project):
    project.run(until="text")
    day = project.speeches[:6].copy()
    day.loc[0, "text"] += " Corrected."
    project.update(project.write("fix.csv", day), until="text")
    for end in (600, 700):
        project.write("in/a.csv", slice(end))
        used = project.update(until="text").speeches()
        assert (len(used), used["text"][0]) == (end, day["text"][0])


def test_a_file_that_has_changed_for_the_worse_costs_no_speech(project):
    project.write("in/b.csv", slice(486, 600))
    before = project.run()
    project.write("in/c.csv", slice(600, 700))
    (project.folder / "in/b.csv").write_text("")
    with pytest.raises(HemicycleError, match=r"changed and cannot be read:\n  in/b\.csv: it is empty"):
        project.update()
    assert hemicycle.load(project.study).manifest == before.manifest


@pytest.mark.parametrize("way_back", ["run", "undo"])
def test_a_wrong_update_can_be_taken_back(project, said, way_back):
    before, wrong = project.run(until=None), project.write("wrong.csv", slice(600, 864))
    page = (project.study / "report.html").read_bytes()
    assert project.update(wrong, until=None).ingest.turns == 750
    assert_same_tables(project.run(until=None) if way_back == "run" else hemicycle.undo(project.study), before)
    assert {"run": "do not have them: wrong.csv", "undo": "Undone: an update"}[way_back] in said()
    assert (project.study / "report.html").read_bytes() == page
    assert project.update().ingest.turns == 486


def test_undo_goes_back_one_change_at_a_time_with_no_input_file(project, jobs):
    first = project.run()
    second = project.update(project.write("b.csv", slice(486, 700)))
    project.update(refit=True)
    project.again()
    shutil.rmtree(project.folder / "in")
    jobs.clear()
    assert_same_tables(hemicycle.undo(project.study), second)
    assert_same_tables(hemicycle.undo(project.study), first)
    assert_same_tables(project.again(), first)
    assert jobs == []
    with pytest.raises(HemicycleError, match="nothing to undo"):
        hemicycle.undo(project.study)


def test_the_entries_of_a_model_that_is_left_out_wait_for_it(project):
    project.run()
    edit_codebook(project.study, label={"D01": "Mine"}, merge_into={"D02": "D01"})
    assert project.again(settings={"models": "lda"}).codebook.unapplied == []
    codebook = project.again(settings={"models": "nmf,lda"}).codebook
    assert (codebook.labels, codebook.merges) == ({"D01": "Mine"}, {"D02": "D01"})


def test_undo_reaches_as_far_as_the_setting_says(project):
    project.run(until="ingest", settings={"undo_steps": 2})
    for seed in (2, 3, 4):
        project.again(until="ingest", settings={"seed": seed})
    assert [hemicycle.undo(project.study).settings.seed for _ in range(2)] == [3, 2]
    with pytest.raises(HemicycleError, match="undo_steps"):
        hemicycle.undo(project.study)


def test_undo_of_a_refit_gives_back_the_codebook_as_typed_and_never_loses_a_later_edit(project):
    project.run()
    edit_codebook(project.study, label={"L01": "Mine"})
    typed = (project.study / "codebook.csv").read_bytes()
    project.again(settings={"lda.k": 7})
    hemicycle.undo(project.study)
    assert (project.study / "codebook.csv").read_bytes() == typed

    project.again(settings={"lda.k": 7})
    edit_codebook(project.study, label={"D02": "Later"})
    hemicycle.undo(project.study)
    assert project.again().codebook.labels == {"L01": "Mine", "D02": "Later"}


@pytest.mark.parametrize("is_gone", [False, True])
def test_a_harmless_setting_after_an_update_changes_nothing(project, said, is_gone):
    project.run()
    project.write("in/a.csv", slice(864))
    updated = project.update()
    if is_gone:
        shutil.rmtree(project.folder / "in")
    assert_same_tables(project.again(settings={"columns.text": "text"}), updated)
    assert ("not read again under the new input or columns settings: in/a.csv" in said()) == is_gone


def test_a_setting_that_a_missing_file_escaped_applies_once_it_is_back(project):
    project.run(until="ingest")
    away = (project.folder / "in").rename(project.folder / "away")
    study = project.again(until="ingest", settings={"columns.debate": "party"})
    assert any("not read again" in line for line in status_lines(study))
    away.rename(project.folder / "in")
    assert (
        project.again(until="ingest").table("speeches")["debate"].tolist() == project.speeches["party"][:486].tolist()
    )


def test_a_change_of_settings_refits_from_the_stored_turns(project):
    project.run()
    project.update(project.write("in/b.csv", slice(486, 864)).parent)
    fresh = project.run(out="fresh", settings={"text.min_words": 60})
    shutil.rmtree(project.folder / "in")
    assert_same_tables(project.again(settings={"text.min_words": 60}), fresh)


def test_other_speeches_by_a_setting_are_fitted_afresh_and_not_as_an_update(project):
    for name, rows in [("in/a.csv", slice(486)), ("in/b.csv", slice(486, 700))]:
        project.write(name, project.speeches[rows].assign(other=lambda rows: rows["text"].to_numpy()[::-1]))
        project.update() if project.study.exists() else project.run()
    setting = {"columns.text": "other"}
    assert_same_tables(project.again(settings=setting), project.run(out="fresh", settings=setting))


@pytest.mark.parametrize("what", ["both", "study"])
def test_a_moved_study_finds_its_inputs(project, what):
    project.run(
        until="text", events=project.write("events.csv", pd.DataFrame({"date": ["2020-05-05"], "label": ["A"]}))
    )
    places = hemicycle.load(project.study).manifest.inputs.places
    assert [place.location for place in places] == ["../in"]
    if what == "both":
        project.folder = project.folder.rename(project.folder.with_name("moved"))
    study = project.study if what == "both" else project.study.rename(project.folder.with_name("elsewhere"))
    project.write("in/b.csv", slice(486, 600))
    project.write("events.csv", pd.DataFrame({"date": ["2020-05-05"], "label": ["B"]}))
    updated = hemicycle.update(study, until="text")
    assert (updated.ingest.turns, updated.side_table("events")[0]["label"]) == (600, "B")


def test_a_study_that_leaves_its_inputs_folder_does_not_read_its_new_neighbours(project):
    project.run(until="ingest", out="in/study")
    project.write("stranger.csv", slice(600, 700))
    (project.folder / "in/study").rename(project.study)
    assert project.update(until="ingest").ingest.turns == 486


def test_a_vanished_files_turns_stay_and_it_is_named_and_a_renamed_one_counts_once(project, said):
    project.write("in/b.csv", slice(486, 600))
    project.run(until="text")
    (project.folder / "in/b.csv").unlink()
    (project.folder / "in/a.csv").rename(project.folder / "in/c.csv")
    sources = project.update(until="text").table("speeches")["source"].value_counts().to_dict()
    assert sources == {"in/c.csv": 486, "in/b.csv": 114}
    assert f"Gone: {project.folder}/in/b.csv." in said()
    assert project.run(until="text").ingest.turns == 486

    (project.folder / "in").rename(project.folder / "record")
    with pytest.raises(HemicycleError, match=r"inputs are gone: .*/in\."):
        project.update()
    assert project.update(project.folder / "record", until="text").ingest.turns == 486
    assert project.update(until="text").ingest.turns == 486


def test_a_manifest_cut_short_is_named_and_nothing_is_deleted(project, capsys):
    first = project.run()
    project.update(project.write("b.csv", slice(486, 700)))
    newest = max(project.study.glob("manifests/*"))
    newest.write_bytes(newest.read_bytes()[:-50])
    files = set(project.study.glob("[dm]*/**/*"))
    for command in (["status"], ["topics"], ["update"], ["run", "--out"], ["run", project.folder / "in", "--out"]):
        with pytest.raises(SystemExit, match="2"):
            main([*map(str, command), str(project.study)])
        assert f"{newest} is damaged" in capsys.readouterr().err
    assert_same_tables(hemicycle.undo(project.study), first)
    assert files < set(project.study.glob("[dm]*/**/*"))


def test_a_roster_events_and_notes_among_the_inputs_are_no_update(project, simulation, said, built):
    roster = project.write("in/roster.csv", simulation.roster)
    events = project.write("in/events.csv", pd.DataFrame({"date": ["2020-05-05"], "text": ["A storm"]}))
    before = project.run(roster=roster, events=events)
    built.clear()
    assert (project.update().manifest, built) == (before.manifest, [])
    (project.folder / "in/notes.md").write_text("What to ask the library.")
    (project.folder / "in/todo.txt").write_text("Check the dates.")
    project.write("in/old-roster.csv", simulation.roster)
    assert project.update().manifest == before.manifest
    assert said().endswith("The new files hold no speeches.\nNothing to do.\n" + said_of_doubts(before))


def said_of_doubts(study):
    see = f"See: hemicycle status {study.store.location}"
    return f"Topics in doubt: {', '.join(study.doubts)}. {see}\n" * bool(study.doubts)


def test_a_run_with_input_says_what_it_no_longer_has(project, simulation, said):
    project.write("in/a.csv", project.speeches[:486].drop(columns="party"))
    project.run(until="ingest", roster=project.write("roster.csv", simulation.roster), settings={"seed": 4})
    assert project.run(until="ingest").table("speeches")["party"].isna().all()
    lines = said()
    assert "no --roster: the study's roster and the parties that it gave" in lines
    assert "does not set them: seed." in lines


def parties_file(project):
    project.write("in/a.csv", project.speeches[:486].drop(columns="party").assign(speaker="Member 1"))
    spells = {"name": "Member 1", "party": ["Old", "New"], "start": ["01/01/2019", "02/06/2020"]}
    return project.write("roster.csv", pd.DataFrame(spells))


def first_day_in_new_party(study):
    return str(study.table("speeches").query("party == 'New'")["date"].min())[:7]


def test_the_order_of_dates_reaches_the_stored_roster(project):
    roster = parties_file(project)
    study = project.run(until="ingest", roster=roster, settings={"input.date_order": "dmy"})
    roster.unlink()
    assert first_day_in_new_party(study) == "2020-06"
    assert first_day_in_new_party(project.again(until="ingest", settings={"input.date_order": "mdy"})) == "2020-02"


def test_a_corrected_roster_applies_to_all_turns_and_refits_nothing(project, said, jobs):
    before = project.run(roster=(roster := parties_file(project)), settings={"input.date_order": "dmy"})
    roster.write_text(roster.read_text().replace("02/06/2020", "01/09/2020"))
    jobs.clear()
    study = project.update()
    assert (first_day_in_new_party(study), set(jobs)) == ("2020-09", {"tallies"})
    assert "Earlier turns that now have another speaker or party: 54." in said()
    pd.testing.assert_frame_equal(study.table("speech_topics"), before.table("speech_topics"))


def test_a_damaged_copy_of_the_roster_is_repaired_or_asked_for(project, simulation):
    roster = project.write("roster.csv", simulation.roster)
    before, stored = (
        project.run(until="ingest", roster=roster),
        next(project.study.glob("data/roster/*/roster.parquet")),
    )
    stored.write_bytes(b"junk")
    assert any("roster.parquet is damaged" in line for line in status_lines(before))
    assert len(project.again(until="ingest").side_table("roster")) == len(simulation.roster)
    stored.write_bytes(b"junk")
    moved = roster.rename(project.folder / "members.csv")
    with pytest.raises(HemicycleError, match="--roster FILE"):
        project.again(until="ingest")
    assert_same_tables(project.again(until="ingest", roster=moved), before)


def test_damaged_turns_whose_file_is_gone_are_named(project):
    project.run(until="ingest")
    next(project.study.glob("data/turns/*/texts.0.parquet")).unlink()
    (project.folder / "in/a.csv").unlink()
    with pytest.raises(HemicycleError, match=r"turns of .*in/a\.csv is damaged, and that file is gone"):
        project.again()


def test_linked_folders_and_files_are_followed_once(project):
    (project.folder / "far").mkdir()
    project.write("far/b.csv", slice(486, 600))
    target = project.write("c.csv", slice(600, 660))
    for name, leads_to in {"more": "far", "again": "far", "loop": ".", "c.csv": "c.csv", "dead": "none"}.items():
        (project.folder / "in" / name).symlink_to(project.folder / leads_to)
    assert project.run(until="ingest").ingest.turns == 660
    target.write_text(target.read_text().replace("Member", "Deputy"))
    assert project.update(until="ingest").table("speeches")["speaker"].str.startswith("Deputy").sum() == 60


def test_a_readers_new_version_reads_its_files_again_and_no_others(project, monkeypatch, jobs):
    (project.folder / "in/CRE-7-2010-01-19-ITM-003_EN.html").write_text(EP_HTML)
    before = project.run()
    names, read = [], reading.read_file
    monkeypatch.setattr("hemicycle.tasks.reading.read_file", lambda *given: names.append(given[1]) or read(*given))
    monkeypatch.setattr(ep_html, "VERSION", 99, raising=False)
    jobs.clear()
    assert_same_tables(project.again(), before)
    assert names == ["in/CRE-7-2010-01-19-ITM-003_EN.html"]
    assert not {"fits", "vectors", "measure", "weights"} & set(jobs)


def test_after_updates_events_redo_the_report_alone_and_k_only_what_follows_lda(project, built):
    project.run()
    for number in range(10):
        updated = project.update(project.write(f"{number}.csv", slice(486 + 36 * number, 522 + 36 * number)))
    project.again(until=None)
    built.clear()
    project.again(until=None, events=pd.DataFrame({"date": ["2020-05-05"], "label": ["A storm"]}))
    assert built == ["report"]
    study = project.again(until=None, settings={"lda.k": 6})
    assert built[1:] == ["lda", "tallies", "trends", "networks", "findings", "report"]
    assert (study.models["nmf"], study.models["nmf"].updates, study.models["lda"].updates) == (
        updated.models["nmf"],
        10,
        0,
    )
