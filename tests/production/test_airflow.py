from pathlib import Path

import hemicycle
import pytest
from hemicycle.sources.fetching import client, european_parliament
from servers import european_pages, site

ROOT = Path(__file__).parents[2]


@pytest.mark.production
def test_the_dag_runs_for_two_dates_in_a_row_and_again_for_one(processes, record, speeches, monkeypatch):
    turns = [(row.speaker.split()[1], f"{row.speaker} (PSE).", row.text) for row in speeches.itertuples()]
    days = {day: turns[at * 100 : at * 100 + 100] for at, day in enumerate(["2008-11-05", "2009-03-03", "2009-03-10"])}
    (record / "spark.properties").write_text(f"spark.jars {ROOT}/dist/jars/*.jar\n")
    with site(european_pages(days)) as (url, _):
        monkeypatch.setattr(client, "PAUSE", 0)
        european_parliament.fetch(str(record / "pages"), "2008-11-01", "2008-11-30", False, url, print)
        hemicycle.run(record / "pages", record / "study", config=record / "quick.toml", quiet=True)
        variables = {
            "HOME": ROOT,
            "STUDY": record / "study",
            "RECORD": record / "pages",
            "MIRROR": url,
            "SPARK_PROPERTIES": record / "spark.properties",
        }
        env = {f"AIRFLOW_VAR_HEMICYCLE_{name}": str(value) for name, value in variables.items()} | {
            "AIRFLOW_HOME": str(record / "airflow"),
            "AIRFLOW__CORE__DAGS_FOLDER": str(ROOT / "dags"),
            "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
            "AIRFLOW_CONN_SPARK_DEFAULT": '{"conn_type": "spark", "host": "local[2]"}',
        }
        airflow, states = ROOT / ".venv-airflow/bin/airflow", []
        processes.run(airflow, "db", "migrate", env=env)
        for date in ("2009-03-08", "2009-03-15", "2009-03-15"):
            processes.run(airflow, "dags", "test", "parliament_weekly", date, env=env)
            states.append(hemicycle.load(record / "study"))
    assert [study.ingest.turns for study in states] == [200, 300, 300]
    assert states[1].manifest == states[2].manifest
    assert "report" in states[2].stages
