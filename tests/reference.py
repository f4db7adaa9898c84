"""What LLVM's tools say of a file, as Python values."""

import functools
import json
import re

import yaml

from support import tool

# Our key for each of the metadata's.
KERNEL_KEYS = {
    "vgprs": ".vgpr_count",
    "agprs": ".agpr_count",
    "sgprs": ".sgpr_count",
    "vgpr_spills": ".vgpr_spill_count",
    "sgpr_spills": ".sgpr_spill_count",
    "lds_bytes": ".group_segment_fixed_size",
    "scratch_bytes": ".private_segment_fixed_size",
    "kernarg_bytes": ".kernarg_segment_size",
    "wave_size": ".wavefront_size",
    "max_workgroup_size": ".max_flat_workgroup_size",
    "dynamic_stack": ".uses_dynamic_stack",
}


def load_yaml(text):
    return list(yaml.load_all(text, yaml.CSafeLoader))


@functools.cache
def processors():
    help_text = tool("llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-mcpu=help", input="").stderr
    names = re.findall(r"^  (gfx\S+) +- Select", help_text, re.M)
    assert len(names) > 50
    return names


@functools.cache
def metadata(path):
    """One tree for each metadata note."""
    text = tool("llvm-readelf-22", "--notes", path).stdout
    return [load_yaml(document)[0] for document in re.findall(r"^ +---\n(.*?)^\.\.\.$", text, re.M | re.S)]


def stated_kernels(path):
    return {kernel[".name"]: kernel for note in metadata(path) for kernel in note["amdhsa.kernels"]}


def _table(path, flag, item):
    (document,) = json.loads(tool("llvm-readelf-22", "--elf-output-style=JSON", flag, path).stdout)
    return {row[item]["Name"]["Name"]: row[item] for row in document[f"{item}s"]}


def symbols(path):
    return _table(path, "--symbols", "Symbol")


def sections(path):
    return _table(path, "--sections", "Section")


def descriptor_offset(path, kernel):
    """Where in the file a kernel's descriptor is."""
    symbol, rodata = symbols(path)[f"{kernel}.kd"], sections(path)[".rodata"]
    return rodata["Offset"] + symbol["Value"] - rodata["Address"]


def directives(assembly):
    """The .amdhsa_ directives with plain numbers, for each kernel of an assembly text or a listing."""
    return {name: {key: int(value) for key, value in re.findall(r"\.amdhsa_(\w+) (\d+)$", body, re.M)}
            for name, body in re.findall(r"\.amdhsa_kernel (\S+)\n(.*?)\.end_amdhsa_kernel", assembly, re.S)}
