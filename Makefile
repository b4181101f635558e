PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-hosts lint bundle check-bundle bench screenshots

demo: .venv/has-demo
	$(BIN)/jupyter lab notebooks/quickstart.ipynb

test: .venv/has-test
	$(BIN)/pytest

.venv/has-%: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade "pip>=25.1"
	$(BIN)/python -m pip install --quiet --editable . --group $*
	touch $@
