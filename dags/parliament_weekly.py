"""Each week: fetch the European Parliament's new sittings, add them to a study, and redraw its report.

It runs in Airflow's own environment and does not import hemicycle. docs/production.md lists its Variables.
Every task does only what is still to do, so any date can be run again.
"""

from datetime import UTC, datetime, timedelta

from airflow.providers.apache.spark.operators.spark_submit import SparkSubmitOperator
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

HOME = "{{ var.value.hemicycle_home }}"
STUDY = "{{ var.value.hemicycle_study }}"
RECORD = "{{ var.value.hemicycle_record }}"
DAY = "(dag_run.logical_date or dag_run.run_after)"
LOOK_BACK_DAYS = 28  # a report appears some days after its sitting


def submit(task_id: str, job: str, *arguments: str) -> SparkSubmitOperator:
    return SparkSubmitOperator(
        task_id=task_id,
        application=f"{HOME}/jobs/{job}",
        application_args=list(arguments),
        properties_file="{{ var.value.hemicycle_spark_properties }}",
    )


with DAG(
    "parliament_weekly",
    schedule="@weekly",
    start_date=datetime(1999, 7, 20, tzinfo=UTC),  # as far back as the record goes, so that any week can be run
    catchup=False,
    max_active_runs=1,  # a study takes one writer at a time
    default_args={"retries": 3, "retry_delay": timedelta(minutes=5)},
):
    fetch = BashOperator(
        task_id="fetch",
        # Values go through the environment, so that the shell never reads one as a command.
        bash_command='"$ROOT/.venv/bin/hemicycle" fetch european-parliament --out "$RECORD" '
        '--from "$FIRST" --to "$LAST" ${MIRROR:+--url "$MIRROR"}',
        env={
            "ROOT": HOME,
            "RECORD": RECORD,
            "FIRST": f"{{{{ ({DAY} - macros.timedelta(days={LOOK_BACK_DAYS})) | ds }}}}",
            "LAST": f"{{{{ {DAY} | ds }}}}",
            "MIRROR": "{{ var.value.get('hemicycle_mirror', '') }}",
        },
        append_env=True,
    )
    update = submit("update", "submit_update.py", STUDY, RECORD)
    report = submit("report", "submit_report.py", "--out", STUDY)
    fetch >> update >> report
