"""Small models of LightGBM and XGBoost that are written by hand, and ways to ask any model."""

import json
import warnings
from dataclasses import replace
from itertools import accumulate

from npn.errors import InvalidInput
from npn.formats.fitted.features import Unreadable
from npn.formats.fitted.lightgbm_model import read_lightgbm
from npn.formats.fitted.onnx_model import read_onnx
from npn.formats.fitted.xgboost_model import read_xgboost
from npn.formats.source import Source


def read(given):
    """As `npn.load_model`, but with no check against the library, which could hide a fault."""
    source = Source(given, None, None, warnings.warn)
    return read_onnx(source) or read_xgboost(source) or read_lightgbm(source)


def read_file(content, folder, name="model"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read(path)


def refusal(reader, *arguments):
    """The message, after `unreadable` for a black box, or `damaged` for any other refusal."""
    try:
        reader(*arguments)
    except InvalidInput as error:
        return f"{'unreadable' if isinstance(error, Unreadable) else 'damaged'}: {error}"
    return "read"


def exact(model):
    """The model as it was read, which never asks its library."""
    return replace(model, library=None)


def asked(model, rows):
    """What the model's own link to its library gives: the scores, and the classes or `None`."""
    scores, positions = model.library_answers(model.schema.table_of(rows, model.names))
    classes = None if positions is None else [model.read_out.classes[k] for k in positions]
    return (scores[0] if len(scores) == 1 else scores.T).tolist(), classes


def rounding(model):
    return [float(each.constant) for each in model.library.rounding]


def lightgbm_stump(left=1, right=2, **changes):
    """It sends `a <= 0.5` left."""
    nodes = {"num_leaves": 2, "num_cat": 0, "split_feature": 0, "threshold": 0.5}
    nodes |= {"decision_type": 0, "left_child": -1, "right_child": -2}
    return nodes | {"leaf_value": f"{left} {right}"} | changes


def lightgbm_set(words="5", **changes):
    """It sends those codes left whose bits are set in the words."""
    nodes = {"num_cat": 1, "threshold": 0, "decision_type": 1, "cat_threshold": words}
    return lightgbm_stump(**nodes | {"cat_boundaries": f"0 {len(words.split())}"} | changes)


def lightgbm_text(*trees, scores=1, lists=None, end=None, **changes):
    """Of the columns `a` and `b`. An entry that is changed to `None` is left out."""
    head = {"version": "v4", "num_class": scores, "num_tree_per_iteration": scores}
    head |= {"label_index": 0, "max_feature_idx": 1, "objective": "regression"}
    head |= {"feature_names": "a b", "feature_infos": "[-9:9] [-9:9]"}

    def lines(entries):
        return "".join(f"{key}={value}\n" for key, value in entries.items() if value is not None)

    blocks = "".join(f"Tree={k}\n{lines(tree)}\n\n" for k, tree in enumerate(trees))
    end = f"pandas_categorical:{json.dumps(lists)}\n" if end is None else end
    return f"tree\n{lines(head | changes)}\n{blocks}end of trees\n\n{end}"


def xgboost_tree(conditions=(0.5, 1.0, 2.0), sets=None, **changes):
    """Node k has the children 2k + 1 and 2k + 2. `sets` has the codes of splits, by node."""
    count, sets = len(conditions), sets or {}
    lefts = [2 * k + 1 if 2 * k + 1 < count else -1 for k in range(count)]
    sizes = [len(codes) for codes in sets.values()]
    settings = {"num_deleted": 0, "num_feature": 2, "num_nodes": count, "size_leaf_vector": 1}
    return {
        "left_children": lefts,
        "right_children": [left + (left > 0) for left in lefts],
        "parents": [2**31 - 1, *(k // 2 for k in range(count - 1))],
        "split_conditions": list(conditions),
        "split_type": [int(k in sets) for k in range(count)],
        **{key: [0] * count for key in ("split_indices", "default_left")},
        **{key: [0.0] * count for key in ("base_weights", "loss_changes", "sum_hessian")},
        "categories": [code for codes in sets.values() for code in codes],
        "categories_nodes": list(sets),
        "categories_segments": [*accumulate(sizes, initial=0)][:-1],
        "categories_sizes": sizes,
        "tree_param": {key: str(value) for key, value in settings.items()},
    } | changes


def xgboost_json(*trees, objective="reg:squarederror", classes=0, parallel=1, **changes):
    """Of two columns. A change replaces the entry of its name at any depth; `None` drops it."""
    per_round = max(classes, 1) * parallel
    model = {
        "gbtree_model_param": {"num_parallel_tree": str(parallel), "num_trees": str(len(trees))},
        "iteration_indptr": list(range(0, len(trees) + 1, per_round)),
        "tree_info": [k % per_round // parallel for k in range(len(trees))],
        "trees": [{"id": k, **tree} for k, tree in enumerate(trees)],
        "cats": None,
    }
    settings = {"base_score": "5E-1", "num_class": str(classes), "num_feature": "2"}
    learner = {
        "attributes": {},
        "feature_names": [],
        "feature_types": [],
        "gradient_booster": {"name": "gbtree", "model": model},
        "learner_model_param": settings | {"num_target": "1"},
        "objective": {
            "name": objective,
            "reg_loss_param": {"scale_pos_weight": "1"},
            "softmax_multiclass_param": {"num_class": str(classes)},
        },
    }

    def changed(part):
        if isinstance(part, list):
            return [changed(each) for each in part]
        if not isinstance(part, dict):
            return part
        entries = {key: changes.get(key, value) for key, value in part.items()}
        return {key: changed(value) for key, value in entries.items() if value is not None}

    return json.dumps(changed({"learner": learner, "version": [3, 1, 0]}))


def xgboost_categories(*lists):
    """The changes for a frame whose columns have these categories, or none."""

    def entry(known):
        if known and isinstance(known[0], int):
            return {"type": 15, "values": known}
        offsets = [*accumulate(map(len, known), initial=0)] if known else []
        return {"offsets": offsets, "values": list("".join(known).encode())}

    stored = {
        "enc": [entry(each) for each in lists],
        "feature_segments": [*accumulate(map(len, lists), initial=0)],
        "sorted_idx": [known.index(each) for known in lists for each in sorted(known)],
    }
    return {"cats": stored, "feature_types": ["c" if each else "float" for each in lists]}


def saved_by(kind):
    """The attributes of a file that an XGBoost estimator of this kind has saved."""
    return {"scikit_learn": json.dumps({"_estimator_type": kind})}
