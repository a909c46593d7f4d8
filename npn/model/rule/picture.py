"""A rule's phrases as the boxes and wires of a picture."""

from __future__ import annotations

from npn.model.picture import Layout, Link, Node, place
from npn.model.rule.phrases import Phrase, in_order

_SWITCH_WIRES = ("if", "then", "otherwise")
_BOXES = {"switch": "choice", "card": "score", "cases": "first that holds"}


def phrase_layout(root: Phrase) -> Layout:
    nodes = phrase_nodes(root)
    return place(nodes, nodes[-1].name, "A decision rule")


def phrase_nodes(root: Phrase) -> list[Node]:
    """Each stands after its sources, and the last is the root.

    Mere words get a box wherever they are said, so that fewer wires cross.
    """
    nodes: list[Node] = []
    names: dict[Phrase, str] = {}

    def add(text: str, links: list[Link]) -> str:
        nodes.append(Node(f"n{len(nodes)}", text, links, is_unit=bool(links)))
        return nodes[-1].name

    for phrase in in_order(root):
        if not phrase.parts and phrase is not root:
            continue
        sources = [names.get(part) or add(_box_text(part), []) for part in phrase.parts]
        if phrase.kind == "cases":
            sources.append(add("otherwise", []))
        wires = zip(sources, _wire_texts(phrase), strict=True)
        links = [Link(source, text, is_negative=text.startswith("-")) for source, text in wires]
        names[phrase] = add(_box_text(phrase), links)
    return nodes


def _box_text(phrase: Phrase) -> str:
    return phrase.text or _BOXES.get(phrase.kind, phrase.kind)


def _wire_texts(phrase: Phrase) -> tuple[str, ...]:
    if phrase.kind == "switch":
        return _SWITCH_WIRES
    if phrase.kind == "words":
        return tuple(part.name or "" for part in phrase.parts)
    if phrase.kind == "cases":  # their boxes need not stand in this order
        return tuple(f"{number}. {label}" for number, label in enumerate(phrase.labels, 1))
    return phrase.labels or ("",) * len(phrase.parts)
