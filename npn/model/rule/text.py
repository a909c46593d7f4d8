"""A rule's phrases as lines of text: one if it is short, and else broken and indented."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, count

from npn.model.rule.phrases import Phrase, in_order

WIDTH = 100

_INDENT = "  "
_LEAST_ROOM = 60  # what would be indented to less than this is named instead
_CHUNK = re.compile(r'(?:"(?:\\.|[^"\\])*"|\S)+')  # a space within quotes breaks nothing


def phrase_text(root: Phrase, taken: Collection[str]) -> str:
    """The phrase, and after it the meaning of each name in it. No new name is one of `taken`."""
    return _Page(root, taken).text()


class _Page:
    def __init__(self, root: Phrase, taken: Collection[str]) -> None:
        self._root = root
        phrases = in_order(root)
        uses = Counter(part for phrase in phrases for part in phrase.parts)
        self._named = {
            phrase
            for phrase in phrases
            if phrase.name is not None
            or phrase.kind == "card"
            or (uses[phrase] > 1 and _is_compound(phrase))
        }
        self._names: dict[Phrase, str] = {}
        self._to_define: list[Phrase] = []
        scores = chain(["score"], (f"score_{number}" for number in count(2)))
        conditions = (f"condition_{number}" for number in count(1))
        self._free_scores = (name for name in scores if name not in taken)
        self._free_conditions = (name for name in conditions if name not in taken)

    def text(self) -> str:
        paragraphs = [self._spelled_out(self._root, WIDTH)]
        for phrase in self._to_define:  # the list grows as their meanings bring up more names
            paragraphs.append(self._definition(phrase))
        text = "\n".join(paragraphs[0])
        for position, lines in enumerate(paragraphs[1:]):
            stands_apart = not position or len(lines) > 1 or len(paragraphs[position]) > 1
            text += ("\n\n" if stands_apart else "\n") + "\n".join(lines)
        return text

    def _name(self, phrase: Phrase) -> str:
        if phrase not in self._names:
            free = self._free_scores if phrase.kind == "card" else self._free_conditions
            self._names[phrase] = phrase.name or next(free)
            self._named.add(phrase)
            self._to_define.append(phrase)
        return self._names[phrase]

    def _definition(self, phrase: Phrase) -> list[str]:
        if phrase.kind == "card":
            return [f"where {self._name(phrase)} adds up these points:", *self._card(phrase)]
        start, line = f"where {self._name(phrase)} means", self._one_line(phrase)
        if line is not None and len(f"{start} {line}") <= WIDTH:
            return [f"{start} {line}"]
        return [start, *_indented(self._spelled_out(phrase, WIDTH - len(_INDENT)))]

    def _card(self, card: Phrase) -> list[str]:
        rows = self._rows(card, WIDTH - 2 * len(_INDENT))
        width, points_width = (max(map(len, column)) for column in zip(*rows, strict=True))
        return _indented(
            f"{text:{width}}  {points:>{points_width}}".rstrip() for text, points in rows
        )

    def _rows(self, card: Phrase, room: int) -> list[tuple[str, str]]:
        """Each line with its points. A table within it has a heading, and is indented."""
        room_for_text, rows = room - max(map(len, card.labels)), []
        for part, points in zip(card.parts, card.labels, strict=True):
            if part.kind == "table":
                inner = self._rows(part, room - len(_INDENT))
                rows += [(f"{part.text}:", ""), *((_INDENT + text, own) for text, own in inner)]
            else:
                rows.append(
                    (_fitting(self._mention(part), room_for_text) or self._name(part), points)
                )
        return rows

    def _mention(self, phrase: Phrase, *, is_operand: bool = False) -> str | None:
        """Its name, or its one line."""
        if phrase in self._named:
            return self._name(phrase)
        line = self._one_line(phrase)
        needs_brackets = is_operand and phrase.kind in ("and", "or", "switch")
        return f"({line})" if line and needs_brackets else line

    def _one_line(self, phrase: Phrase) -> str | None:
        """However long. A count has none, since each of its conditions gets a line."""
        if phrase.kind in ("count", "cases", "table"):
            return None
        parts = [self._mention(part, is_operand=True) or "" for part in phrase.parts]
        if not all(parts):
            return None
        match phrase.kind:
            case "and" | "or":
                return f" {phrase.kind} ".join(parts)
            case "not":
                return f"not {parts[0]}"
            case "switch":
                return "if {} then {}, otherwise {}".format(*parts)
            case "total":
                return f"{parts[0]} {phrase.text}"
            case "if":
                return f"{parts[0]}, if {parts[1]}"
        return phrase.text

    def _lines(self, phrase: Phrase, room: int) -> list[str]:
        """A part that starts its own line."""
        if line := _fitting(self._mention(phrase), room):
            return [line]
        if phrase in self._named or room < _LEAST_ROOM:
            return [self._name(phrase)]
        return self._spelled_out(phrase, room)

    def _spelled_out(self, phrase: Phrase, room: int) -> list[str]:
        line, parts = self._one_line(phrase), phrase.parts
        if line is not None and (len(line) <= room or phrase.kind in ("words", "total")):
            return _wrapped(line, room)
        match phrase.kind:
            case "and" | "or":
                starts = ["", *[f"{phrase.kind} "] * (len(parts) - 1)]
                operands = zip(starts, parts, strict=True)
                return [line for start, part in operands for line in self._after(start, part, room)]
            case "not":
                return self._after("not ", parts[0], room)
            case "table":
                return [f"{phrase.text}:", *self._card(phrase)]
            case "if":
                return [*self._lines(parts[0], room), *self._after("if ", parts[1], room)]
            case "count":
                return [f"{phrase.text}:", *_indented(self._list(parts, room - len(_INDENT)))]
            case "cases":
                *classes, last = (Phrase("words", label) for label in phrase.labels)
                return self._branches(list(zip(parts, classes, strict=True)), last, room)
        branches = [(parts[0], parts[1])]
        while parts[2].kind == "switch" and parts[2] not in self._named:
            parts = parts[2].parts
            branches.append((parts[0], parts[1]))
        return self._branches(branches, parts[2], room)

    def _list(self, parts: Sequence[Phrase], room: int) -> list[str]:
        lines = []
        for part in parts:
            line = _fitting(self._mention(part), room)
            lines += self._after("", part, room) if line is None else [line]
        return lines

    def _after(self, start: str, phrase: Phrase, room: int) -> list[str]:
        """An operand, after the word that joins it to the others."""
        if line := _fitting(self._mention(phrase, is_operand=True), room - len(start)):
            return [start + line]
        if phrase.kind in ("words", "count", "not"):
            first, *rest = self._lines(phrase, room - len(start))
            return [start + first, *rest]
        return [f"{start}(", *_indented(self._lines(phrase, room - len(_INDENT))), ")"]

    def _branches(
        self, branches: Sequence[tuple[Phrase, Phrase]], otherwise: Phrase, room: int
    ) -> list[str]:
        lines: list[str] = []
        for when, then in branches:
            test = self._clause("else if" if lines else "if", when, room - len(" then"))
            if len(test) == 1:
                lines += self._clause(f"{test[0]} then", then, room)
            else:
                lines += [*test, *self._clause("then", then, room)]
        return lines + self._clause("otherwise", otherwise, room)

    def _clause(self, start: str, phrase: Phrase, room: int) -> list[str]:
        """The phrase after these words; or under them, if it is long or has branches of its own."""
        has_branches = phrase.kind == "switch" and phrase not in self._named
        line = _fitting(self._mention(phrase), room - len(start) - 1)
        if line and not has_branches:
            return [f"{start} {line}"]
        return [start, *_indented(self._lines(phrase, room - len(_INDENT)))]


def _is_compound(phrase: Phrase) -> bool:
    if phrase.kind == "not":
        return phrase.parts[0].name is None
    return phrase.kind not in ("words", "total")


def _fitting(line: str | None, room: int) -> str | None:
    return line if line is not None and len(line) <= room else None


def _indented(lines: Iterable[str]) -> list[str]:
    return [_INDENT + line for line in lines]


def _wrapped(line: str, room: int) -> list[str]:
    first, *chunks = _CHUNK.findall(line)
    lines = [first]
    for chunk in chunks:
        if len(f"{lines[-1]} {chunk}") <= room:
            lines[-1] += f" {chunk}"
        else:
            lines.append(2 * _INDENT + chunk)
    return lines
