from npn_spec.claims import cited

consistency_is_enough = cited(
    "hgm.lemma-1",
    place="Lemma 1",
    summary="A hypothesis that fits enough random examples is probably approximately correct.",
    reason='Blumer, Ehrenfeucht, Haussler and Warmuth, "Learnability and the '
    'Vapnik-Chervonenkis Dimension"',
)

growth_of_a_fixed_graph = cited(
    "hgm.lemma-2",
    place="Lemma 2",
    summary="Nets on one graph of N units and W numbers split m points in (Nem/W)^W ways at most.",
    reason='Baum and Haussler, "What Size Net Gives Valid Generalization?"',
)
