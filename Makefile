PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv --quiet
INSTALL := $(UV) pip install --compile-bytecode --python
# The folder of real corpora, for the tests, benchmarks and replication that use them.
export HEMICYCLE_SHARED ?= $(abspath ../shared)

.PHONY: install demo test test-production test-spark3 lint lock pack benchmarks replicate java

install: .venv/installed java ## Build .venv with the hemicycle command, its jars and its compiled kernels
	$(BIN)/hemicycle setup >/dev/null

demo: install ## Simulate a parliament and run everything on it
	$(BIN)/hemicycle demo

test: install
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile

test-production: pack .venv-airflow/installed ## spark-submit, a standalone cluster, S3, Airflow, kills and installs
	$(BIN)/pytest -m production

test-spark3: .venv-spark3/installed java ## Spark 3.5, with Spark NLP on its real jar
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 .venv-spark3/bin/pytest tests/pipeline/test_sparknlp.py tests/pipeline/test_demo.py

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

lock: $(BIN)/uv ## Pin every dependency, after a change to pyproject.toml
	$(UV) pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate \
		-o requirements.lock

pack: install ## dist/: the wheel, the executors' environment and the jars
	rm -rf dist build
	$(UV) build --wheel
	$(UV) venv --relocatable --python $(BIN)/python build/environment
	$(INSTALL) build/environment/bin/python -c requirements.lock "$$(ls dist/*.whl)[s3]"
	$(UV) pip uninstall --python build/environment/bin/python pyspark py4j # the cluster brings its own
	tar -cf - -C build/environment . | gzip -1 > dist/environment.tar.gz
	mkdir dist/jars && $(BIN)/hemicycle setup | while read -r jar; do cp "$$jar" dist/jars; done

benchmarks: install ## About an hour, with nothing else running
	$(INSTALL) $(BIN)/python -c requirements.lock -e ".[benchmarks]"
	for name in nmf text readers lda pipeline commands scale; do $(BIN)/python benchmarks/time_$$name.py || exit; done
	$(BIN)/python benchmarks/measure_quality.py
	$(BIN)/python benchmarks/measure_languages.py

replicate: install ## Rewrite docs/replication.md from the real corpora
	$(BIN)/python benchmarks/replicate.py

java:
	@sh scripts/ensure-java.sh

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) $(BIN)/python -r requirements.lock -e .
	touch $@

# Airflow's Spark provider brings a pyspark of its own, so it cannot share our environment.
.venv-airflow/installed: | $(BIN)/uv
	$(UV) venv --clear --python $(BIN)/python .venv-airflow
	$(INSTALL) .venv-airflow/bin/python "apache-airflow>=3,<4" apache-airflow-providers-apache-spark
	touch $@

.venv-spark3/installed: pyproject.toml | $(BIN)/uv
	$(UV) venv --clear --python $(BIN)/python .venv-spark3
	$(INSTALL) .venv-spark3/bin/python -e ".[sparknlp]" pyspark==3.5.10 graphframes-py==0.11.0 spark-nlp==5.5.3 \
		hypothesis pytest
	touch $@
