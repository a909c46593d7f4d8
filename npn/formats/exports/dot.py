"""A graph for Graphviz. Its nodes are numbered, so that names stand only in labels."""

from __future__ import annotations

from npn.data.numbers import number_text
from npn.errors import InvalidInput
from npn.formats.exports.writing import Export, origin_comment
from npn.model.model import Model
from npn.model.picture import Link, Node
from npn.model.scores import FirstThatHolds
from npn.model.text import as_shown, caption_text
from npn.model.written import all_units, rule_boxes


def dot_graph(model: Model) -> Export:
    """The boxes of a rule's picture, or else a box to each unit."""
    boxes = rule_boxes(model)
    nodes, output = (boxes, boxes[-1].name) if boxes else _unit_boxes(model)
    ids = {node.name: f"n{number}" for number, node in enumerate(nodes)}
    lines = ["digraph model {", "  rankdir=LR;"]
    for node in nodes:
        shape = "box" if node.is_unit else "plaintext"
        lines.append(f"  {ids[node.name]} [shape={shape}, label={_quoted(node.text)}];")
        for link in node.links:
            lines.append(f"  {ids[link.source]} -> {ids[node.name]} [label={_quoted(link.text)}];")
    lines += [f"  {ids[output]} [shape=box, peripheries=2];", "}"]
    return Export(origin_comment(model, "//") + "\n".join(lines) + "\n")


def _unit_boxes(model: Model) -> tuple[list[Node], str]:
    """The boxes, and the name of the output's."""
    read_out = model.read_out
    if not isinstance(read_out, FirstThatHolds) or read_out.classes != (True, False):
        raise InvalidInput("DOT draws only networks and rules; write .py, .sql or .smt2")
    nodes = [Node(x.name, caption_text(x.name), [], is_unit=False) for x in model.schema.inputs]
    for unit in all_units(model):
        weights, relation, threshold = as_shown(unit)
        links = [Link(source, number_text(w), w < 0) for source, w in weights.items()]
        text = f"{caption_text(unit.name)}\n{relation} {number_text(threshold)}"
        nodes.append(Node(unit.name, text, links, is_unit=True))
    return nodes, read_out.signals[0]


def _quoted(text: str) -> str:
    escapes = {"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n"}
    return f'"{text.translate(str.maketrans(escapes))}"'
