"""A counterexample gives the values by which it can be checked."""

from npn_proofs.witnesses.witness import STORED, load_witness, stored_witnesses
from npn_spec.catalog import built_in_claims


def test_lemma_9_shows_both_sides_and_each_named_part():
    witness = load_witness(STORED / "hgm.lemma-9.json", built_in_claims())
    assert {
        "f(b) is true",
        "f(collapsed(i, a[i], group, b)) is false",
        "collapsed(i, a[i], group, b) is (0, 0, 1, 0.5)",
        "group is {x1, x3}",
        "joins(x) is false for x = x0, x1, x2; true for x = x3",
        "condition_3(i) is true",
        "where is_valid_on(i, a, w, b) is f(b) = f(collapsed(i, a, w, b))",
    } <= {line.strip() for line in str(witness).splitlines()}


def test_every_stored_witness_of_a_lemma_shows_with_no_internal_name():
    lemmas = [each for each in built_in_claims() if each.id.startswith("hgm.lemma-")]
    texts = [str(each) for each in stored_witnesses(lemmas) if each.claim in lemmas]
    assert texts
    assert [text for text in texts if "<0" in text] == []
