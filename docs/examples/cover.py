"""An invented rule by which an insurer sorts applications, and made-up applicants for it.

Usage: python cover.py > applicants.csv
"""

import random


def decision(age, job, claims, last_check):
    """`last_check` is the years since a medical check, and `None` if there never was one."""
    points = (
        (not 25 <= age <= 60)
        + 2 * (job in ("diver", "roofer"))
        + (claims >= 2)
        + (last_check is None or last_check > 5)
    )
    return "accept" if points == 0 else "review" if points <= 2 else "decline"


def affordable(cover, income, age):
    return cover / income <= 8 and age < 70


if __name__ == "__main__":
    draw = random.Random(0)
    print("age,job,claims,last_check,cover,income")
    for _ in range(1000):
        job = draw.choice(["clerk", "diver", "nurse", "roofer", "teacher"])
        last_check = "" if draw.random() < 0.2 else draw.randint(0, 9)
        cover, income = 1000 * draw.randint(50, 900), 100 * draw.randint(200, 1200)
        print(draw.randint(18, 80), job, draw.randint(0, 3), last_check, cover, income, sep=",")
