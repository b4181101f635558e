# `demo`, `lesson` and `test` need only Python 3.11 or later. The other targets say what else they need.
PYTHON ?= python3
BIN := .venv/bin
RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
JS := js/node_modules/.package-lock.json
CDN := tests/hosts/node_modules/.package-lock.json

.PHONY: demo lesson test test-hosts test-js lint bundle check-bundle bench screenshots

demo: .venv/has-demo
	$(BIN)/jupyter lab --allow-root notebooks/quickstart.ipynb

lesson: .venv/has-lesson
	$(BIN)/python -m cutline.lesson notebooks/lecture.ipynb --output lecture.html

test: .venv/has-test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# Needs Node, Java for Spark, Firefox, WebKitGTK's driver, Xvfb, and either code-server, Quarto
# and geckodriver or micromamba to install them with. .ci/run lists Debian's packages.
test-hosts: .venv/has-hosts $(JS) $(CDN) .venv/has-pyodide
	command -v code-server || test -x .code-server/bin/code-server || \
		micromamba create --yes --quiet --prefix "$(CURDIR)/.code-server" -c conda-forge code-server
	command -v geckodriver || test -x .venv/geckodriver/bin/geckodriver || \
		micromamba create --yes --quiet --prefix "$(CURDIR)/.venv/geckodriver" -c conda-forge geckodriver
	command -v quarto || test -x .venv/quarto/bin/quarto || \
		micromamba create --yes --quiet --prefix "$(CURDIR)/.venv/quarto" -c conda-forge quarto
	$(BIN)/pytest -m slow

.venv/has-pyodide: .venv/has-hosts $(CDN) tests/hosts/local_pyodide.py
	$(BIN)/python -m tests.hosts.local_pyodide
	touch $@

# These four need Node.
test-js: $(JS)
	cd js && npm test

lint: .venv/has-lint $(JS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m scripts.schema --check
	cd js && npm run lint && npm run typecheck

bundle: .venv/has-lint $(JS)
	$(BIN)/python -m scripts.schema
	cd js && npm run build

check-bundle: bundle
	git diff --exit-code --stat HEAD -- src/cutline/static
	test -z "$$(git ls-files --others -- src/cutline/static)"

bench: .venv/has-bench
	$(BIN)/python -m benchmarks

screenshots: .venv/has-test
	$(BIN)/python -m scripts.screenshots
	$(BIN)/python -m scripts.quickstart

# The package, with one of pyproject.toml's dependency groups. A .venv that is too old is made anew.
.venv/has-%: pyproject.toml
	@$(BIN)/python $(RECENT) 2>/dev/null || $(PYTHON) $(RECENT) || { \
		echo "cutline needs Python 3.11 or later, which $(PYTHON) is not." >&2; \
		echo "Name one that is: make $(MAKECMDGOALS) PYTHON=python3.11" >&2; exit 1; }
	@$(BIN)/python $(RECENT) 2>/dev/null || $(PYTHON) -m venv --clear .venv
	@test -x $(BIN)/pip || $(BIN)/python -m ensurepip --default-pip
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet --editable . --group $*
	touch $@

$(JS): js/package-lock.json
	cd js && npm ci --no-audit --no-fund

$(CDN): tests/hosts/package.json
	cd tests/hosts && npm install --no-audit --no-fund
	touch $@
