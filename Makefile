# A front for the CMake presets and scripts/setup. Each target installs what it lacks.
# CUDA=1 adds the CUDA back end, and builds in build/cuda.
PYTHON := build/venv/bin/python
PRESET := $(if $(filter 1,$(CUDA)),cuda,release)
PROGRAM := build/$(PRESET)/stiction
DEMO := build/demo/silo

.PHONY: build configure configure-python python wheel test demo bench paper lint gpu-check \
  sanitize fuzz public-names stored-files
.NOTPARALLEL:

build: configure
	cmake --build --preset $(PRESET) --target stiction_program

configure:
	@scripts/setup build
	cmake --preset $(PRESET) --log-level=WARNING $(CMAKE_FLAGS)

configure-python:
	@scripts/setup build python
	cmake --preset $(PRESET) --log-level=WARNING -DSTICTION_PYTHON=ON \
	  -DPython_EXECUTABLE=$(abspath $(PYTHON)) $(CMAKE_FLAGS)

# To work on the package: afterwards PYTHONPATH=build/release/python imports it from the sources.
python: configure-python
	cmake --build --preset $(PRESET) --target stiction_python

wheel:
	@scripts/setup build wheel
	$(PYTHON) -m scripts.make_wheel

test: configure-python
	@scripts/setup test
	cmake --build --preset $(PRESET)
	ctest --preset $(PRESET) --parallel $$(nproc) --no-tests=error
	STICTION=$(abspath $(PROGRAM)) $(PYTHON) -m pytest -o pythonpath=". build/$(PRESET)/python"

# These rewrite what the tests of docs/reliability.md's two promises compare with.
public-names stored-files: python
	@scripts/setup test
	PYTHONPATH=build/$(PRESET)/python $(PYTHON) tests/compatibility/$(subst -,_,$@).py

demo: build
	@mkdir -p $(dir $(DEMO))
	$(PROGRAM) run examples/silo.yaml -o $(DEMO).stiction
	$(PROGRAM) export $(DEMO).stiction $(DEMO).gif
	$(PROGRAM) export $(DEMO).stiction $(DEMO).html
	@echo
	@echo "To look at the result, open either file in a browser:"
	@echo "  $(abspath $(DEMO)).html    (interactive)"
	@echo "  $(abspath $(DEMO)).gif"
	@echo "or see every frame with: $(PROGRAM) view $(DEMO).stiction"

# make bench [SCENES="pile wall"] [DATA=folder] [BENCH_FLAGS=--all-peers]
bench: build
	@scripts/setup bench
	cmake --build --preset $(PRESET) --target probe ccd_probe soft_probe pcg_probe preconditioner_probe
	$(PYTHON) -m bench --program $(PROGRAM) $(SCENES) $(if $(DATA),--data "$(DATA)") $(BENCH_FLAGS)

# make paper PAPER=prox [DATA=folder] [PAPER_FLAGS="tower --size paper"]
paper: python
	@scripts/setup papers
	cmake --build --preset $(PRESET) --target paper_probes preconditioner_probe soft_probe
	PYTHONPATH=build/$(PRESET)/python $(PYTHON) -m bench.papers $(PAPER) $(PAPER_FLAGS) \
	  $(if $(DATA),--data "$(DATA)")

# Everything that needs a GPU: tests, compute-sanitizer and benchmarks.
gpu-check:
	$(MAKE) configure CUDA=1
	@scripts/setup gpu
	cmake --build --preset cuda --target stiction_program test_exec test_linalg test_simulation
	$(PYTHON) -m scripts.gpu_check

# make sanitize [SANITIZERS="address thread"] [SEEDS=60]
sanitize:
	@scripts/setup build sanitize
	$(PYTHON) -m tests.sanitize $(SANITIZERS) $(if $(SEEDS),--seeds $(SEEDS))

# make fuzz [TARGETS="scene mesh robot recording"] [SECONDS=600]
fuzz:
	@scripts/setup build sanitize
	$(PYTHON) -m tests.fuzz $(TARGETS) $(if $(SECONDS),--seconds $(SECONDS))

lint: configure-python
	@scripts/setup lint
	$(PYTHON) -m scripts.check_layers
	git ls-files -z --cached --others --exclude-standard '*.cpp' '*.hpp' '*.cu' '*.cuh' | \
	  xargs -0 clang-format --dry-run --Werror
	$(PYTHON) -m ruff check
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m mypy
	$(PYTHON) -m bench.peers
	$(PYTHON) -m scripts.tidy
