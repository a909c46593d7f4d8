"""Write synthetic-patients.csv: random numbers in plausible ranges, drawn from no real person."""

import csv
import random
from pathlib import Path


def patients(count: int, seed: int = 65) -> list[dict[str, int]]:
    generator = random.Random(seed)

    def measure(mean: float, spread: float, least: int, most: int) -> int:
        return min(max(round(generator.gauss(mean, spread)), least), most)

    rows = []
    for _ in range(count):
        systolic = measure(112, 24, 65, 210)
        rows.append(
            {
                "confusion": int(generator.random() < 0.3),
                "bun": measure(21, 9, 4, 80),
                "respiratory_rate": measure(26, 6, 10, 50),
                "systolic": systolic,
                "diastolic": measure(36 + 0.3 * systolic, 9, 30, systolic - 10),
                "age": measure(66, 15, 18, 100),
            }
        )
    return rows


if __name__ == "__main__":
    rows = patients(1000)
    with Path(__file__).with_name("synthetic-patients.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
