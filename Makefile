PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo cluster-demo test lint bench

demo: .venv/core
	$(BIN)/soundkb run -o demo-kb
	$(BIN)/soundkb query demo-kb scene forest
	$(BIN)/soundkb report demo-kb

cluster-demo:
	docker compose build master
	docker compose run --rm --use-aliases submit
	docker compose run --rm --no-deps submit soundkb query /data/kb scene forest
	docker compose down

test: .venv/dev
	$(BIN)/pytest -q

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/dev
	$(BIN)/pip install -q -c constraints.txt -e ".[bench]"
	@printf '| Work | Peer | soundkb | Peer | Ratio | |\n|---|---|---|---|---|---|\n'
	@cd benchmarks && for run in reading.py scan.py "scan.py --all-cores" annotate.py whole.py codewords.py commands.py scale.py; \
		do ../$(BIN)/python $$run || exit; done

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q -c constraints.txt -e ".[audio,train,dev]"
	touch $@ .venv/core
