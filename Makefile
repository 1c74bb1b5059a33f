PYTHON ?= python3
# Leave this empty to install the newest versions: make test CONSTRAINTS=
CONSTRAINTS ?= constraints.txt
BIN := .venv/bin
IN_VENV := PATH="$$PWD/$(BIN):$$PATH"
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile $(CONSTRAINTS:%=-c %)
# Jupyter refuses to start as root, which is the only user in many containers, unless told to.
AS_ROOT := $(if $(filter 0,$(shell id -u)),--allow-root)
# Students have no solutions, and need none of the tools that release and grade them.
EXTRA := $(if $(wildcard solutions),course,student)
INSTALLED := .venv/$(EXTRA)-installed
# Compiling is most of the wait, and pip does it on one core. Students compile only FIRST_IMPORTS.
COMPILE := $(BIN)/python -m compileall -qq -j 0 -x /tests/ .venv/lib || true
FIRST_IMPORTS := import jupyterlab.labapp, ipykernel.ipkernel, ipywidgets, matplotlib.pyplot, \
	statsmodels.formula.api, sympy, resampling_utils.course.commands; from resampling_utils import *
# JupyterLab's news pop-up, and nbgrader's menu and button, which resampling-course replaces.
CLUTTER := @jupyterlab/apputils-extension:announcements \
	$(addprefix @jupyter/nbgrader:,menu assignment-list course-list formgrader validate-assignment) \
	$(if $(wildcard solutions),,@jupyter/nbgrader:create-assignment)

.PHONY: help lab check install

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-14s %s\n", $$1, $$2}' Makefile

lab: $(INSTALLED) ## Open the course in JupyterLab
	$(IN_VENV) jupyter lab --ip=127.0.0.1 $(AS_ROOT) \
		--LabApp.default_url=/lab/tree/START.ipynb $(LAB_OPTIONS)

check: $(INSTALLED) ## Run an exercise's visible tests: NOTEBOOK=exercises/NAME/NAME.ipynb
	@$(BIN)/resampling-course check "$${NOTEBOOK:?is missing. Write make check NOTEBOOK=path}"

install: $(INSTALLED) ## Only install, into .venv

$(INSTALLED): pyproject.toml $(CONSTRAINTS)
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed. Name one: make PYTHON=python3.12")'
	@echo "Installing into .venv. The first time, this takes a minute or two."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(PIP) --editable ".[$(EXTRA)]"
	@$(if $(wildcard solutions),$(COMPILE))
	@PYTHONDONTWRITEBYTECODE= $(BIN)/python -c '$(FIRST_IMPORTS)'
	@$(BIN)/python -m compileall -q resampling_utils
	@$(BIN)/jupyter-labextension disable --level=sys_prefix $(CLUTTER) 2> /dev/null
	@touch $@

# For instructors and developers. The student bundle's Makefile ends above this line.

COURSE := $(BIN)/resampling-course
PYTEST := $(IN_VENV) OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python -m pytest
NOTEBOOKS ?= lectures/*.ipynb labs/*.ipynb solutions/*/*.ipynb
# PLATFORM and the like are set in some shells, so only the command line counts.
given = $(if $(filter command line,$(origin $(1))),$(value $(1)))
# Pass a file name on exactly as typed, whatever characters it holds.
unexport SUBMISSIONS ROSTER COLUMN
grade: export FILE := $(value SUBMISSIONS)
export: export FILE := $(value ROSTER)
export: export HEADING := $(call given,COLUMN)
WHICH := $(addprefix --exercise=,$(call given,EXERCISE))

.PHONY: grade formgrader export demo release bundle slides site notebooks
.PHONY: test lint test-python test-notebooks test-browser test-slow bench constraints

install: .venv/dev-installed

.venv/dev-installed: .venv/course-installed
	$(PIP) --editable ".[course,dev]"
	@$(COMPILE)
	@touch $@

grade: .venv/course-installed ## Grade a platform's zip or a folder: SUBMISSIONS=download.zip
	@$(COURSE) grade $${FILE:+"$$FILE"} $(WHICH) $(addprefix --platform=,$(call given,PLATFORM)) $(OPTIONS)

formgrader: .venv/course-installed ## Mark proofs and written answers in the browser
	@$(COURSE) formgrader $(OPTIONS)

export: .venv/course-installed ## Refresh feedback and fill in the platform's file: ROSTER=roster.csv
	@$(COURSE) export $${FILE:+"$$FILE"} $(WHICH) $${HEADING:+--column "$$HEADING"} $(OPTIONS)

demo: .venv/course-installed ## Grade a synthetic class of 30, in build/demo
	@$(COURSE) demo $(OPTIONS)

release: .venv/course-installed ## Generate exercises/ from solutions/
	@$(COURSE) release

bundle: .venv/course-installed ## Build the zip that students get; for a part, LESSONS="lectures/01 roc_auc"
	@$(COURSE) bundle $(LESSONS)

slides: .venv/course-installed ## Export the lectures as slides, to build/slides
	$(BIN)/python scripts/build_slides.py build/slides lectures/*.ipynb

site: .venv/dev-installed ## Build the course site, in build/site; its address is COURSE_URL
	rm -rf build/site
	$(BIN)/sphinx-build -q -W --keep-going -c docs -d build/sphinx/doctrees -E . build/site
	@echo "Open build/site/index.html"

notebooks: .venv/course-installed ## Run notebooks and save their outputs: NOTEBOOKS=paths, or all
	$(BIN)/python scripts/run_notebooks.py $(NOTEBOOKS)

test: .venv/dev-installed ## Install, then run ruff, mypy, pytest and nbval
	@$(MAKE) --no-print-directory --jobs=2 lint test-python
	@$(MAKE) --no-print-directory test-notebooks

lint: .venv/dev-installed ## Run only ruff and mypy
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test-notebooks: .venv/dev-installed ## Only re-execute the notebooks and compare their outputs
	$(PYTEST) -q -n auto --dist loadscope --nbval --nbval-current-env \
		--nbval-cell-timeout 120 --nbval-sanitize-with tests/nbval.cfg $(NOTEBOOKS)

test-python: .venv/dev-installed ## Run only pytest
	$(PYTEST) -q -n auto --dist loadfile

test-browser: .venv/dev-installed ## Try the student's and the instructor's journeys in Chromium
	$(PYTEST) -m browser

test-slow: .venv/dev-installed ## Run the long checks: many seeds, and installs in new environments
	$(PYTEST) -m slow -n auto

bench: .venv/dev-installed ## Time the library, the marking page and the grader (about an hour)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/library.py
	$(BIN)/python benchmarks/memory.py
	$(BIN)/python benchmarks/marking.py
	$(BIN)/python benchmarks/grading.py $(OPTIONS)

constraints: ## Pin the newest versions in constraints.txt
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/pip install --quiet --no-compile --editable ".[course,dev]"
	echo '# From `make constraints`. These have no wheels for later Pythons, which get the newest.' > constraints.txt
	build/pins/bin/pip freeze --exclude-editable | sed 's/$$/; python_version < "3.15"/' >> constraints.txt
	rm -rf build/pins
