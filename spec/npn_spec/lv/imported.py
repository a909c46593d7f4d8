from npn_spec.claims import cited

slab_is_hard = cited(
    "lv.theorem-3.source",
    place="Theorem 3, proof",
    summary="Whether two parallel planes isolate the positive examples is NP-complete.",
    reason='Blum and Rivest, "Training a 3-Node Neural Network is NP-Complete"',
)

smallest_disjunction_is_hard = cited(
    "lv.theorem-4.source",
    place="Theorem 4, proof",
    summary="Finding a smallest consistent monotone monomial, and so disjunction, is NP-hard.",
    reason='Haussler, "Quantifying Inductive Bias"',
)

rectangle_cover_is_hard = cited(
    "lv.theorem-5.source",
    place="Theorem 5, proof",
    summary="Whether s rectangles cover just the positive points of the plane is NP-hard.",
    reason='Masek, "Some NP-Complete Set Cover Problems"',
)

training_is_in_np = cited(
    "lv.section-3.memberships",
    place="Section 3",
    summary="The training problems are in NP: a net that fits has numbers of polynomial length.",
    reason="class memberships",
)

greedy_unions_are_occam = cited(
    "lv.theorem-8.source",
    place="Theorem 8, proof",
    summary="A finder of consistent nets for a class of finite dimension gives one for its unions.",
    reason='Blumer, Ehrenfeucht, Haussler and Warmuth, "Learnability and the '
    'Vapnik-Chervonenkis Dimension", Theorem 3.2.4',
)

vc_dimension_of_an_architecture = cited(
    "lv.corollary-2",
    place="Corollary 2",
    summary="An architecture of s units and E edges has VC dimension at most 2(E + s) log(es).",
    reason='Baum and Haussler, "What Size Net Gives Valid Generalization?"',
)

rich_classes_need_large_nets = cited(
    "lv.lemma-3",
    place="Lemma 3",
    summary="An architecture's size grows about as the square root of its VC dimension over n.",
    reason="asymptotic; it inverts the bound of lv.lemma-2",
)

concept_size_can_stand_for_net_size = cited(
    "lv.lemma-4",
    place="Lemma 4",
    summary="If optimal nets grow as a power of s, Theorem 6 may use s in place of their size.",
    reason="asymptotic",
)

occam_nets_learn = cited(
    "lv.theorem-6",
    place="Theorem 6",
    summary="With enough random examples, an Occam net finder is probably approximately correct.",
    reason='Blumer, Ehrenfeucht, Haussler and Warmuth, "Learnability and the '
    'Vapnik-Chervonenkis Dimension"',
)

upper_bounds = cited(
    "lv.theorem-9.memberships",
    place="Theorem 9",
    summary="The problems of Section 5 lie in the first three levels of the polynomial hierarchy.",
    reason="class memberships, read off the quantifiers by lv.theorem-10",
)

quantifiers_give_levels = cited(
    "lv.theorem-10",
    place="Theorem 10",
    summary="A level of the polynomial hierarchy is given by its alternating quantifiers.",
    reason='Stockmeyer and Meyer, "Word Problems Requiring Exponential Time"; Wrathall, '
    '"Complete Sets and the Polynomial-Time Hierarchy"',
)
