BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory

# $(call build,FOLDER,CMAKE_FLAGS)
build = cmake -S . -B $(1) --log-level=WARNING $(2) && cmake --build $(1) --parallel $(JOBS)

.PHONY: all clean

all:
	$(call build,$(BUILD))

clean:
	rm -rf $(BUILD)
