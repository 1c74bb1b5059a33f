"""nbgrader's markers around a model answer, hidden tests and a rubric."""

import difflib
import re

KINDS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
MARKER = re.compile(rf"(BEGIN|END) ({'|'.join(KINDS)})")
MARKER_LINE = re.compile(rf"^.*{MARKER.pattern}.*\n?", re.MULTILINE)
# Each matches a region's whole lines. Group 1 is the text between the two markers.
SOLUTION, MARK_SCHEME = (
    re.compile(rf"^.*BEGIN {kind}.*\n((?s:.*?))^.*END {kind}.*\n?", re.MULTILINE)
    for kind in ("SOLUTION", "MARK SCHEME")
)

# What an author may type in place of a marker, without its spaces.
_NOUNS = ("solution", "answer", "hiddentests", "hidden", "markscheme", "markingscheme", "rubric")
_LOOKALIKES = [
    spelling
    for verb in ("begin", "start", "end", "stop")
    for noun in _NOUNS
    for spelling in (verb + noun, noun + verb, f"{verb}of{noun}")
]
_WORTH_COMPARING = re.compile("sol|tion|ans|hid|test|mark|sch|rub", re.IGNORECASE)


def replace_regions(source: str, kind: str, stub: str = "") -> str:
    """Put the stub, indented like the marker, in place of each region of this kind."""
    lines, inside = [], False
    for line in source.split("\n"):
        if f"BEGIN {kind}" in line:
            if inside:
                raise ValueError(f"has a second 'BEGIN {kind}' before 'END {kind}'")
            indent = line[: len(line) - len(line.lstrip())]
            lines += [indent + part for part in stub.split("\n")] if stub else []
            inside = True
        elif f"END {kind}" in line:
            if not inside:
                raise ValueError(f"has 'END {kind}' with no 'BEGIN {kind}' above it")
            inside = False
        elif not inside:
            lines.append(line)
    if inside:
        raise ValueError(f"has 'BEGIN {kind}' with no 'END {kind}' below it")
    return "\n".join(lines)


def near_miss(source: str, *, is_code: bool) -> str | None:
    """The first line that looks like a marker, but is not one."""
    for line in source.splitlines():
        if _WORTH_COMPARING.search(line) and not MARKER.search(line):
            text = line.partition("#")[2] if is_code and line.lstrip()[0] != "=" else line
            if any(map(_is_lookalike, _phrases(text, is_prose=not is_code))):
                return line.strip()
    return None


def _phrases(text: str, *, is_prose: bool) -> set[str]:
    """What could be meant as a marker: the first words in capitals, or all of the text."""
    words = re.findall("[A-Za-z]+", text)
    capitals = [word for word in words if word.isupper()]
    phrases = {"".join(capitals[:count]) for count in (2, 3)}
    ends_a_sentence = is_prose and text.rstrip().endswith((".", ",", "?"))
    return phrases if ends_a_sentence else phrases | {"".join(words)}


def _is_lookalike(phrase: str) -> bool:
    if not 6 < len(phrase) < 25:
        return False
    return bool(difflib.get_close_matches(phrase.lower(), _LOOKALIKES, cutoff=0.89))
