"""The two papers: the lemmas that matter most, what is wrong as printed, and what repairs it."""

from __future__ import annotations

TITLES = {
    "hgm": 'Hancock, Golea and Marchand, "Learning Nonoverlapping Perceptron Networks from '
    'Examples and Membership Queries"',
    "lv": 'Lin and Vitter, "Complexity Results on Learning by Neural Nets"',
}
"""By the first part of their claims' ids."""

MAIN_LEMMAS = ("hgm.lemma-4", "hgm.lemma-5", "hgm.lemma-7", "hgm.lemma-10")
"""Their shapes are searched in full, though induction proves them for every size."""

ERRATA = {
    "hgm.lemma-3.first-count": "hgm.lemma-3.graph-count",
    "hgm.lemma-6.invocations": "hgm.lemma-6.invocations.repaired",
    "hgm.lemma-9": "hgm.lemma-9.repaired",
    "hgm.section-7.new-variable-only": "hgm.theorem-1.queries",
    "hgm.small.printed": "hgm.small.repaired.monotone",
    "hgm.theorem-1": "hgm.theorem-1.repaired",
    "hgm.theorem-1.without-pairs": "hgm.theorem-1.repaired",
    "lv.theorem-4.vice-versa": "lv.theorem-4.vice-versa.repaired",
    "lv.theorem-5": "lv.theorem-5.repaired",
    "lv.theorem-9.3": "lv.theorem-9.3.repaired",
    "lv.theorem-9.7": "lv.theorem-9.7.repaired",
}
"""What a paper says and is false, with the claim that holds in its place. That may say less."""

VARIANTS = {
    "hgm.section-4.one-pass": "hgm.invariant.elimination",
    "hgm.theorem-1.pairs-only": "hgm.theorem-1.repaired",
    "lv.conjecture-1.four-bits": "lv.conjecture-1.every-k",
    "lv.theorem-3.wlog": "lv.theorem-3.wlog.repaired",
    "lv.theorem-4.without-loop": "lv.theorem-4",
    "lv.theorem-4.without-union": "lv.theorem-4",
    "lv.theorem-9.4.raw": "lv.theorem-9.4",
    "lv.theorem-9.5.many-one": "lv.theorem-9.5.repaired",
}
"""The same for a false misreading or short cut, which is no fault of the paper."""
