PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.lock --editable

.PHONY: demo test models lock

demo: .venv/base
	$(BIN)/hypotaxis analyze examples/zh.txt examples/literal.txt examples/free.txt -o report.html

test: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

# Rebuilds the shipped weights. docs/models.md explains the variables.
models: .venv/dev
	$(BIN)/python -m scripts.models "$(or $(DATA),$(error Name the data folder: make models DATA=FOLDER))" \
		$(if $(PARTS),--parts $(PARTS)) $(if $(WORK),--work "$(WORK)") $(if $(OUTPUT),--output "$(OUTPUT)") \
		$(if $(START),--start $(START)) $(if $(MINUTES),--minutes $(MINUTES)) $(if $(SCALE),--scale $(SCALE)) \
		$(if $(SEED),--seed $(SEED)) $(if $(JOBS),--jobs $(JOBS)) $(if $(HOLD_OUT),--hold-out)

# Needs uv. The lock leaves out the CUDA libraries, which torch pins itself.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header --no-annotate pyproject.toml \
		--constraints requirements.lock | grep -Ev '^(nvidia-|cuda-|triton)' > requirements.new
	mv requirements.new requirements.lock

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) .
	touch $@

.venv/dev: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) '.[dev]'
	touch $@
