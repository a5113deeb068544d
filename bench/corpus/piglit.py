"""Turns the test descriptions in piglit's OpenCL files into launch files."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

TYPES = {
    "char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4",
    "long": "i8", "ulong": "u8", "half": "f2", "float": "f4", "double": "f8",
}  # fmt: skip


@dataclass
class Section:
    keys: dict[str, str] = field(default_factory=dict)
    # Whether it is an output, and its words.
    arguments: list[tuple[bool, list[str]]] = field(default_factory=list)


def sections_of(path: Path) -> list[Section]:
    """The file's settings, and then each test."""
    text = path.read_text(errors="replace")
    if path.suffix == ".cl":
        comment = re.search(r"/\*!(.*?)!\*/", text, re.DOTALL)
        text = comment[1] if comment else ""
    sections = [Section()]
    for line in re.sub(r"\\[ \t]*\n", " ", re.sub(r"#.*", "", text)).splitlines():
        key, colon, value = (part.strip() for part in line.partition(":"))
        if key == "[test]":
            sections.append(Section(dict(sections[0].keys)))
        elif key in ("arg_in", "arg_out"):
            sections[-1].arguments.append((key == "arg_out", value.split()))
        elif colon:
            sections[-1].keys[key] = value
    return sections


def number_of(word: str, is_float: bool) -> float:
    if is_float:
        return float.fromhex(word) if "x" in word.lower() else float(word)
    return int(word, 16 if "x" in word.lower() else 10) % 2**64


def values_of(type_name: str, words: list[str], count: int | None) -> bytes:
    """Repeated up to `count` elements, and with the padding of three lanes."""
    scalar = type_name.rstrip("0123456789")
    lanes, kind = int(type_name[len(scalar) :] or 1), TYPES[scalar]
    if words[0].lower() == "random":
        words = [str(number) for number in np.random.default_rng(0).integers(0, 100, 1024)]
    numbers = [number_of(word, kind[0] == "f") for word in words if word.lower() != "repeat"]
    with np.errstate(over="ignore"):
        values = np.array(numbers, "f8" if kind[0] == "f" else "u8").astype(kind)
    values = np.resize(values, (count or len(values) // lanes, lanes))
    return np.pad(values, ((0, 0), (0, int(lanes == 3)))).tobytes()


def take(words: list[str], key: str) -> list[str]:
    """Removes `key` and all that follows it, and gives the latter."""
    start = words.index(key) if key in words else len(words)
    rest = words[start + 1 :]
    del words[start:]
    return rest


def memory_spec(words: list[str], file: Path, is_local: bool) -> tuple[str, str]:
    """The SPECs of the values, and of zeros in their place."""
    words = list(words)
    if words[0] == "image":
        settings = ["image_type", *take(words, "image_type")]
        image = dict(zip(settings[::2], settings[1::2]))
        suffix = (
            f":{image['image_height']}x{image['image_width']} as "
            f"{image['image_channel_order']} {image['image_channel_data_type']}"
        )
        data = values_of(words[1], words[2:], None)
    else:
        type_name, count = words[1].rstrip("]").split("[")
        if words[2].lower() == "null":
            return (f"local[{count}]" if is_local else "null"), "null"
        data, suffix = values_of(type_name, words[2:], int(count)), ":any_size"
    zeros = file.with_suffix(".zeros.bin")
    file.write_bytes(data)
    zeros.write_bytes(bytes(len(data)))
    return f"@{file.name}{suffix}", f"@{zeros.name}{suffix}"


def launch_text(test: Section, source: Path, kernels: list[Any], file: Path) -> str:
    kernel = test.keys["kernel_name"]
    parameters = next(each["parameters"] for each in kernels if each["name"] == kernel)
    arguments: dict[str, str] = {}
    expected = []
    for number, (is_output, (index, *words)) in enumerate(test.arguments):
        name, type_name = parameters[int(index)]["name"], parameters[int(index)]["type"]
        if words[0] == "sampler":
            scale = "normalized" if words[2] in ("1", "true") else "unnormalized"
            arguments[name] = f"sampler({scale}, {words[4]}, {words[6]})"
        elif words[0] not in ("buffer", "image"):
            arguments[name] = f"bytes({values_of(words[0], words[1:], 1).hex()})"
        else:
            tolerance = take(words, "tolerance")[:2] or ["0"]
            data = file.with_suffix(f".{number}.bin")
            values, zeros = memory_spec(words, data, "local" in type_name)
            arguments[name] = arguments.get(name, zeros) if is_output else values
            if is_output and values != "null":
                limit = f"{'ulp' if 'ulp' in tolerance else 'atol'} = {tolerance[0]}"
                expected.append(f'{name} = {{ values = "{values}", {limit} }}')

    dimensions = int(test.keys.get("dimensions", 1))
    lines = ["format = 1", f"source = {json.dumps(str(source))}"]
    lines += [f"options = {json.dumps(test.keys.get('build_options', ''))}"]
    lines += ["[[step]]", f'kernel = "{kernel}"']
    for ours, theirs in (
        ("global", "global_size"),
        ("local", "local_size"),
        ("offset", "global_offset"),
    ):
        if sizes := {"global_size": "1 1 1", **test.keys}.get(theirs):
            lines.append(f"{ours} = [{', '.join(sizes.split()[:dimensions])}]")
    lines.append("args = { " + ", ".join(f'{k} = "{v}"' for k, v in arguments.items()) + " }")
    return "\n".join([*lines, "[expect]", *expected, ""])
