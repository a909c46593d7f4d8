"""Faults to plant in the rules and scores of `shared/rules`, by edits of their source."""

from typing import NamedTuple


class Fault(NamedTuple):
    function: str
    old: str
    new: str
    question: str = "equals"
    """The option of `verify` that the original meets and the fault does not, with its value."""
    order: tuple[str, ...] = ()

    def planted_in(self, source):
        assert source.count(self.old) == 1, f"{self.old!r} is not in the source once"
        return source.replace(self.old, self.new)


FAULTS = {
    "A moved cut-off": [
        Fault("qsofa", "resp_rate >= 22", "resp_rate >= 23"),
        Fault("mortgage", "income <= 0.43", "income <= 0.431"),
        Fault("metabolic_syndrome", "(88, 50)", "(89, 50)"),
        Fault("organ_failure", "5.9, 11.9]", "5.9, 12.9]"),
        Fault("physiology", "209, 329", "209, 331"),
    ],
    "`<` for `<=`": [
        Fault("lung_screening", "50 <= age <= 80", "50 <= age < 80"),
        Fault("ada_diabetes", "random_glucose >= 200", "random_glucose > 200"),
        Fault("food_benefit", "net <= math", "net < math"),
        Fault("pneumonia", "ph < 7.35", "ph <= 7.35"),
        Fault("lights", "serum_ldh > 0.6", "serum_ldh >= 0.6"),
    ],
    "A gap between bands": [
        Fault(
            "wells_tiers",
            '"low" if points < 2 else "moderate" if points <= 6 else "high"',
            '"high" if points > 6 else "moderate" if 2 <= points < 6 else "low"',
            "rises heart_rate",
            order=("low", "moderate", "high"),
        ),
        Fault(
            "cha2ds2_vasc",
            "(age >= 65) + (age >= 75)",
            "(65 <= age < 75) + 2 * (age > 75)",
            "rises age",
        ),
        Fault(
            "postage",
            "_band(weight, [5, 20], prices)",
            "_band(weight, [5, 5.1, 20], [prices[0], 0, *prices[1:]])",
            "at-least 4.5",
        ),
        Fault(
            "scorecard",
            "57_999, 89_999], [120, 140, 180, 200",
            "57_999, 58_099, 89_999], [120, 140, 180, 0, 200",
            "rises income",
        ),
        Fault(
            "income_tax",
            "0.2 * min(max(salary - 12_000, 0), 38_000)",
            "0.2 * max(salary - 12_000, 0) * (salary < 50_000) + 7_600 * (salary > 50_000)",
            "rises salary",
        ),
    ],
    "A wrong sign": [
        Fault("comorbidity", "bool(stroke or tia)", "abs(stroke - tia)", "rises stroke"),
        Fault("ranson", "base_deficit > 4", "-base_deficit > 4", "rises base_deficit"),
        Fault("news2", "95], [3, 2, 1, 0]", "95], [3, -2, 1, 0]", "falls spo2"),
        Fault("organ_failure", "149], [4, 3,", "149], [4, -3,", "at-least 0"),
        Fault("food_benefit", "(household - 1)", "(household + 1)"),
    ],
    "A crash at one value": [
        Fault("pneumonia", "sodium < 130", "(sodium - 130) / abs(sodium - 130) < 0", "answers"),
        Fault("obese", "** 2 >= 30", "** 2 >= 30 + 0 / (weight - 123.4)", "answers"),
        Fault("mortgage", "loan / value <= 0.97", "0 < loan / (value - loan) <= 97 / 3", "answers"),
        Fault(
            "income_tax",
            "min(children, 3)",
            "{0: 0, 1: 1, 2: 2, 3: 3, 4: 3, 6: 3, 7: 3}[children]",
            "answers",
        ),
        Fault("carve_out", "dti <= 43", "dti <= 43 + 0 / (fico - 777)", "answers"),
    ],
}
